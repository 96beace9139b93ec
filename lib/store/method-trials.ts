import type { Trial } from "@/lib/trials/trial";
import type { Store } from "./database";

export function getTrial(store: Store, pairId: string, method: string): Trial | null {
  const sql = "SELECT trial FROM method_trials WHERE pair_id = ? AND method = ?";
  const row = store.get<{ trial: string }>(sql, pairId, method);
  return row ? JSON.parse(row.trial) : null;
}

export function saveTrial(store: Store, pairId: string, method: string, trial: Trial): void {
  const sql = "INSERT OR REPLACE INTO method_trials (pair_id, method, trial) VALUES (?, ?, ?)";
  store.run(sql, pairId, method, JSON.stringify(trial));
}
