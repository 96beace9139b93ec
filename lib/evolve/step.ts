import type { PairScores, PairText } from "@/lib/dataset/pair";
import type { Cause } from "@/lib/episode/score-episode";
import type { AnswerChecks } from "./answer-checks";
import type { Gain } from "./gain";
import type { Provider } from "./plan-choices";
import type { Actor } from "./schedule";

/** One prompt on one pair (the writer's) or on one conversation (the policy's). */
export type Trial = {
  /** The same for every prompt that is tried on this pair or conversation. */
  id: string;
  conversationId: string;
  /** The writer's Phase 1 margin, or the policy's score, over 100. Null when a call failed. */
  reward: number | null;
  /** Why there is no reward, or no rubric. */
  problem?: string;
  failure?: Cause["kind"];
  calls: { label: string; callId: string | null }[];
  scores?: PairScores;
  rubricMissing?: true;
  answer?: string;
  checks?: AnswerChecks;
};

/** A pair whose label nobody gave. */
export type AssumedPair = PairText & { id: string; provider: Provider };

export type Step = {
  /** From 1. */
  number: number;
  actor: Actor;
  /** The step whose prompt this one tries to beat; 0 is the starting prompt. */
  parent: number;
  outcome: "kept" | "not_kept" | "discarded" | "skipped";
  reason: string;
  /** The parent on the conversations that the proposer read. */
  batch: Trial[];
  proposalCallId: string | null;
  /** The candidate, whole. Null when the proposal could not be used. */
  prompt: string | null;
  /** The parent and the candidate on the validation conversations. */
  incumbent: Trial[];
  candidate: Trial[];
  gain: Gain | null;
  assumedPairs: AssumedPair[];
};

export type Version = { step: number; prompt: string };

/** An actor's prompt after these steps. */
export function currentVersion(
  steps: Pick<Step, "number" | "actor" | "outcome" | "prompt">[],
  actor: Actor,
  starting: string,
): Version {
  const kept = steps.findLast((step) => step.actor === actor && step.outcome === "kept");
  return { step: kept?.number ?? 0, prompt: kept?.prompt ?? starting };
}
