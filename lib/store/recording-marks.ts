import type { Store } from "./database";

/** A mark outlives what was installed, so that a deleted recording stays deleted. */
export function hasRecordingMark(store: Store, name: string): boolean {
  return store.get("SELECT 1 FROM settings WHERE name = ?", `recording:${name}`) !== undefined;
}

export function setRecordingMark(store: Store, name: string): void {
  store.run("INSERT OR IGNORE INTO settings VALUES (?, 'true')", `recording:${name}`);
}
