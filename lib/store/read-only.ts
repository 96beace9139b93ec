import type { Store } from "./database";

/** From here on SQLite itself refuses every write through this connection. */
export function makeReadOnly(store: Store): void {
  store.exec("PRAGMA query_only = ON");
}

export function isReadOnly(store: Store): boolean {
  return store.get<{ query_only: number }>("PRAGMA query_only")?.query_only === 1;
}
