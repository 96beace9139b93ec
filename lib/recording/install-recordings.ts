import { installRecordedEvolution } from "@/lib/evolve/recorded-evolution";
import type { Store } from "@/lib/store/database";
import { type RunArchive, saveFinishedRun } from "@/lib/store/run-archive";
import { installRecording } from "./recording-file";

/** Puts the real runs and the evolution that ship with the package into a store, each once. */
export function installRecordings(store: Store): void {
  installRecording<RunArchive[]>(store, "runs", (archives) => {
    for (const archive of archives) saveFinishedRun(store, archive);
  });
  installRecordedEvolution(store);
}
