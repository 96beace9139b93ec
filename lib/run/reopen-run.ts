import type { MethodCause } from "@/lib/methods/method-result";
import { UserError } from "@/lib/result";
import type { Store } from "@/lib/store/database";
import { forgetRollouts, runObservations } from "@/lib/store/rollouts";
import { changeHeading, requireRunState } from "@/lib/store/runs";
import type { RolloutRow } from "./rollout";
import type { RunLimits } from "./run";
import { isResumable } from "./start-run";

type Kinds = MethodCause["kind"][];

/** The pair or the options are the cause, so another try would end the same way. */
const FINAL: Kinds = ["not_applicable", "no_baseline"];

/** The model did answer. Asking again is a new sample, which only a retry should take. */
const BAD_REPLIES: Kinds = ["cut_off", "refused", "empty", "unreadable", "out_of_range"];

export function isRetryable({ cause }: RolloutRow): boolean {
  return cause !== null && !FINAL.includes(cause.kind);
}

/**
 * Readies a run for `executeRun` again. One that is unfinished goes on, and redoes the rollouts
 * whose calls failed. One that has finished retries every failure.
 */
export function reopenRun(store: Store, id: string, limits: Partial<RunLimits> = {}): void {
  const run = requireRunState(store, id);
  if (!isResumable(run.origin)) {
    throw new UserError(`Run ${id} was made elsewhere, so it cannot be resumed here.`);
  }
  const again = runObservations(store, id).filter(
    (row) =>
      isRetryable(row) &&
      (run.status === "finished" || !BAD_REPLIES.some((kind) => kind === row.cause?.kind)),
  );
  store.transaction(() => {
    forgetRollouts(store, id, again);
    changeHeading(store, id, { limits: { ...run.limits, ...limits } });
  });
}
