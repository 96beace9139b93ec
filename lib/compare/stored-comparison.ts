import type { Store } from "@/lib/store/database";
import { evolutionMarker } from "@/lib/store/evolution-runs";
import { keptObservations } from "@/lib/store/kept-observations";
import { hasRun, listRunStates, requireRunWithRows } from "@/lib/store/runs";
import { type Comparison, compareRuns } from "./comparison";
import { defaultRuns } from "./default-runs";
import type { Entrant } from "./entrant";
import type { ComparisonQuery } from "./query";

export function loadEntrant(store: Store, id: string): Entrant {
  const { run, rows } = requireRunWithRows(store, id, keptObservations);
  return { run: evolutionMarker(store)(run), rows };
}

/** A link outlives a deleted run: the rest are compared, and the missing one is named. */
export function storedComparison(store: Store, query: ComparisonQuery): Comparison {
  const wanted = [...new Set(query.runs ?? defaultRuns(listRunStates(store)))];
  const ids = wanted.filter((id) => !hasRun(store, id));
  const entrants = wanted.filter((id) => !ids.includes(id)).map((id) => loadEntrant(store, id));
  const comparison = compareRuns(entrants, query);
  if (ids.length > 0) comparison.cautions.unshift({ kind: "missing", ids });
  return comparison;
}
