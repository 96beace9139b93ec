import type { Store } from "./database";

/** `loaded` outlives a deletion, so CoVal does not come back. `told`: the offline notice was shown. */
export type CovalMark = "loaded" | "told";

export function covalMark(store: Store): CovalMark | undefined {
  const row = store.get<{ value: string }>("SELECT value FROM settings WHERE name = 'coval'");
  return row && JSON.parse(row.value);
}

export function setCovalMark(store: Store, mark: CovalMark): void {
  store.run("INSERT OR REPLACE INTO settings VALUES ('coval', ?)", JSON.stringify(mark));
}
