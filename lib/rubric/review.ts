import type { PairText } from "@/lib/dataset/pair";
import { findLeakage, type Leakage, leakedPhrases } from "./leakage";
import { type Lint, lintRubric } from "./lint";

/** The spans are those of `rubric`, which an editor may have moved on from. */
export type Review = { rubric: string; leakage: Leakage; phrases: string[]; lints: Lint[] };

/** All that can be said of a rubric as it is typed, with no model call. */
export function reviewRubric(rubric: string, pair: PairText): Review {
  const leakage = findLeakage(rubric, pair);
  return { rubric, leakage, phrases: leakedPhrases(leakage.leaks), lints: lintRubric(rubric) };
}
