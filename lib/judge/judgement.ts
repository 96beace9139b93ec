import type { CallFailureKind, Reply } from "@/lib/model/chat-model";

export type ReplyFaultKind = "cut_off" | "refused" | "empty" | "unreadable" | "out_of_range";

export type ScoredJudgement = {
  status: "scored";
  /** From 0 to 100: the written or the expected score, as `source` says. */
  score: number;
  source: "written" | "expected";
  written: number;
  /** The mean over the judge's token probabilities, where it gave them. */
  expected: number | null;
  analysis: string;
  constrained: boolean;
  callId: string;
  reused: boolean;
};

export type FailedJudgement = {
  status: "failed";
  kind: CallFailureKind | ReplyFaultKind;
  message: string;
  /** The call holds the raw reply. */
  callId: string;
};

/** A score or a named failure, never a default number. */
export type Judgement = ScoredJudgement | FailedJudgement;

export type PairJudgement = { chosen: Judgement; rejected: Judgement };

type ScoredPair = { chosen: ScoredJudgement; rejected: ScoredJudgement };

export function isScored(judged: PairJudgement | null | undefined): judged is ScoredPair {
  return judged?.chosen.status === "scored" && judged.rejected.status === "scored";
}

export function firstFailure(judged: PairJudgement | null): FailedJudgement | null {
  if (judged?.chosen.status === "failed") return judged.chosen;
  return judged?.rejected.status === "failed" ? judged.rejected : null;
}

/**
 * Judgements that are to be compared, on one quantity: unless all are expected scores, all are the
 * written ones. Otherwise a written 85 would beat another 85 whose expected score is 83.
 */
export function onOneScale<Group extends Judgement[]>(group: [...Group]): Group {
  if (!group.some((one) => one.status === "scored" && one.source === "written")) return group;
  return group.map((one) =>
    one.status === "scored" ? { ...one, score: one.written, source: "written" } : one,
  ) as Group;
}

/** The mean of a judge's odds, to two decimals so that the numbers on screen add up to the reward. */
export function expectedScoreFrom(odds: NonNullable<Reply["numbers"]>): number {
  return (
    Math.round(odds.reduce((sum, { value, probability }) => sum + value * probability, 0) * 100) /
    100
  );
}

export function isExpected(judged: PairJudgement | null | undefined): boolean {
  return isScored(judged) && judged.chosen.source === "expected";
}
