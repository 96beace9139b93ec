import type { Cast } from "@/lib/episode/run-episode";
import { type Diagnosis, diagnosisOf } from "./diagnosis";
import { type CheckOptions, runChecks } from "./run-checks";
import type { Case } from "./subject";

/**
 * Runs the checks wanted on a finished episode. Give it the episode's own draw: sibling pairs then
 * share their calls, and repeats and controls take new draws from it. A failed or cancelled call
 * leaves its check unscored and throws nothing. `plan.ts` gives the cost beforehand.
 */
export async function diagnoseEpisode(
  cast: Cast,
  examined: Case,
  options: CheckOptions,
): Promise<Diagnosis> {
  return diagnosisOf(examined.pair, examined.episode, await runChecks(cast, examined, options));
}
