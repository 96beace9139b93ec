import type { PairDetails, PairScores } from "@/lib/dataset/pair";
import type { Baseline } from "./episode";
import { scoresOf } from "./margin";

export function storedBaseline({ baselineScores = {} }: PairDetails, name: string): Baseline {
  const scores = Object.hasOwn(baselineScores, name) ? baselineScores[name] : undefined;
  return { source: "dataset", name, scores: scores ?? null };
}

export function baselineScoresOf(baseline: Baseline | null): PairScores | null {
  if (!baseline) return null;
  return baseline.source === "dataset" ? baseline.scores : scoresOf(baseline.judged);
}
