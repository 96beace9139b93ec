import type { CallLog } from "@/lib/model/call-log";
import type { Call } from "@/lib/model/chat-model";
import { processWide } from "@/lib/process-wide";
import type { Store } from "./database";

function readCall(store: Store, condition: string, value: string): Call | undefined {
  const row = store.get<{ call: string }>(`SELECT call FROM calls WHERE ${condition}`, value);
  return row && JSON.parse(row.call);
}

export function getCall(store: Store, id: string): Call | undefined {
  return readCall(store, "id = ?", id);
}

/** One object per store, because calls in flight are shared per log. */
export function storedCallLog(store: Store): CallLog {
  const logs = processWide("call-logs", () => new WeakMap<Store, CallLog>());
  const log: CallLog = logs.get(store) ?? {
    // The latest, so that a reply which a stricter reader has replaced stays replaced.
    findUsable: (key) => readCall(store, "key = ? AND usable = 1 ORDER BY rowid DESC LIMIT 1", key),
    append(key, call, usable) {
      const sql = "INSERT INTO calls (id, key, usable, call) VALUES (?, ?, ?, ?)";
      store.run(sql, call.id, key, Number(usable), JSON.stringify(call));
    },
  };
  logs.set(store, log);
  return log;
}

/** Calls that were made elsewhere: they are there to be shown, and never answer a request. */
export function saveShownCalls(store: Store, calls: Call[]): void {
  const sql = "INSERT OR IGNORE INTO calls (id, key, usable, call) VALUES (?, '', 0, ?)";
  for (const call of calls) store.run(sql, call.id, JSON.stringify(call));
}
