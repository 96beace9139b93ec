import type { PairScores } from "@/lib/dataset/pair";
import type { PairJudgement } from "@/lib/judge/judgement";
import type { Writing } from "@/lib/rubric/write-rubric";

/** One rubric and what the judge made of it. `judged` is null when there was no rubric to judge. */
export type Phase = { writing: Writing; judged: PairJudgement | null };

export type Baseline =
  | { source: "judge"; judged: PairJudgement }
  | { source: "dataset"; name: string; scores: PairScores | null };

/** The facts of an episode. Its metrics are derived by `scoreEpisode`. */
export type Episode = {
  phase1: Phase;
  /** As the writer received it. Null, like `phase2`, when a call of Phase 1 failed. */
  feedback: string | null;
  phase2: Phase | null;
  baseline: Baseline | null;
};
