import type { PairDetails, PairScores } from "@/lib/dataset/pair";
import type { Outcome } from "@/lib/episode/margin";

/** One rollout of one pair, as a benchmark's rules need it. */
export type BenchmarkRow = {
  conversationId: string;
  rollout: number;
  details: Pick<PairDetails, "subset" | "sourceId" | "sourceRow">;
  /** A `MethodResult`'s: null when it is unscored. */
  outcome: Outcome | null;
  /** A `MethodResult`'s: null when it is unscored or its rubric is missing. */
  scores: PairScores | null;
};
