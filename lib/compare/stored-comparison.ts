import type { Store } from "@/lib/store/database";
import { evolutionMarker } from "@/lib/store/evolution-runs";
import { keptObservations } from "@/lib/store/kept-observations";
import { sharePair } from "@/lib/store/rollouts";
import { hasRun, listRunStates, requireRunWithRows } from "@/lib/store/runs";
import { type Comparison, compareRuns } from "./comparison";
import { defaultRuns, runsWith } from "./default-runs";
import type { Entrant } from "./entrant";
import type { ComparisonQuery } from "./query";

export function loadEntrant(store: Store, id: string): Entrant {
  const { run, rows } = requireRunWithRows(store, id, keptObservations);
  return { run: evolutionMarker(store)(run), rows };
}

function unnamedRuns(store: Store, anchorId: string | null): string[] {
  const runs = listRunStates(store);
  if (anchorId === null) return defaultRuns(runs);
  const anchor = runs.find(({ id }) => id === anchorId);
  return anchor ? runsWith(anchor, runs, ({ id }) => sharePair(store, anchorId, id)) : [anchorId];
}

/** A link outlives a deleted run: the rest are compared, and the missing one is named. */
export function storedComparison(store: Store, query: ComparisonQuery): Comparison {
  const wanted = [...new Set(query.runs ?? unnamedRuns(store, query.with))];
  const ids = wanted.filter((id) => !hasRun(store, id));
  const entrants = wanted.filter((id) => !ids.includes(id)).map((id) => loadEntrant(store, id));
  const comparison = compareRuns(entrants, query);
  if (ids.length > 0) comparison.cautions.unshift({ kind: "missing", ids });
  return comparison;
}
