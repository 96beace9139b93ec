import type { Store } from "@/lib/store/database";
import { getRollout, runDiagnoses, runObservations } from "@/lib/store/rollouts";
import type { Diagnosis } from "./diagnosis";

/**
 * A run's diagnoses without those of its unscored rollouts, which stay out of every figure. One
 * whose baseline alone failed has a gain, and would set the diagnosis against the run's metrics.
 */
export function* countedDiagnoses(store: Store, runId: string): Generator<Diagnosis> {
  const rows = runObservations(store, runId);
  const failed = new Set(rows.flatMap((row) => (row.status === "unscored" ? row.pairId : [])));
  for (const diagnosis of runDiagnoses(store, runId)) {
    if (!failed.has(diagnosis.pairId)) yield diagnosis;
  }
  // A diagnosis names its pair but not its rollout, so these pairs' other rollouts are read singly.
  for (const row of rows) {
    if (!failed.has(row.pairId) || row.status === "unscored") continue;
    const diagnosis = getRollout(store, runId, row)?.evidence?.diagnosis;
    if (diagnosis) yield diagnosis;
  }
}
