import { installRecording } from "@/lib/recording/recording-file";
import type { Store } from "@/lib/store/database";
import { type EvolutionArchive, saveArchivedEvolution } from "@/lib/store/evolution-archive";
import { saveEvolutionCurve } from "./evolution-curve";

/** The real evolution that ships with the package, so that Evolve and Curves start with one. */
export function installRecordedEvolution(store: Store): void {
  installRecording<EvolutionArchive>(store, "evolution", (archive) => {
    saveArchivedEvolution(store, archive);
    saveEvolutionCurve(store, archive.evolution.id);
  });
}
