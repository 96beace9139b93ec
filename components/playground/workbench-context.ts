import { createContext, use } from "react";
import type { SettingsView } from "@/components/data/use-settings";
import type { Dataset } from "@/lib/dataset/dataset";
import type { Pair } from "@/lib/dataset/pair";
import type { Episode } from "@/lib/episode/episode";
import type { Attempt, PhaseNumber } from "@/lib/playground/bench";
import type { Review } from "@/lib/rubric/review";
import type { BenchControls } from "./use-bench";

/** The pair on screen, and all that its cards and panels may read or do. */
export type WorkbenchValue = BenchControls &
  SettingsView & {
    pair: Pair;
    dataset: Dataset;
    /** True while blind mode hides which response was chosen. */
    labelsHidden: boolean;
    /** Each editor's leaks and lint. Null while it is empty. */
    reviews: Record<PhaseNumber, Review | null>;
    /** The episode that ends in an attempt, under the current baseline. */
    episodeFor(attempt: Attempt): Episode;
  };

export const WorkbenchContext = createContext<WorkbenchValue | null>(null);

export function useWorkbench(): WorkbenchValue {
  const value = use(WorkbenchContext);
  if (!value) throw new Error("useWorkbench needs a Workbench above it.");
  return value;
}
