import type { HeldOutRun } from "@/lib/evolve/evolution";
import type { Listed, RunHeading } from "@/lib/run/run";
import type { Store } from "./database";

/** Reads the evolutions once, and gives a function that adds its own to a run. */
export function evolutionMarker(
  store: Store,
): <Some extends RunHeading>(run: Some) => Listed<Some> {
  const tests = store
    .all<{ id: string; runs: string }>("SELECT id, evolution -> 'runs' AS runs FROM evolutions")
    .flatMap(({ id, runs }) => (JSON.parse(runs) as HeldOutRun[]).map((run) => ({ id, ...run })));
  return (run) => {
    const test = tests.find(({ runId }) => runId === run.id);
    if (!test) return run;
    const isWriter = test.name === "starting" || test.name === "evolved";
    return { ...run, evolution: { id: test.id, writer: isWriter ? test.label : undefined } };
  };
}
