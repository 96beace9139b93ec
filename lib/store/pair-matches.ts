import { type Dataset, WHOLE_SPLIT, whyNoHardOnly } from "@/lib/dataset/dataset";
import type { PairFilter } from "@/lib/dataset/pair-filter";
import { UserError } from "@/lib/result";
import type { SqlValue, Store } from "./database";
import { requireDataset } from "./datasets";
import { keyRange } from "./schema/datasets";
import { searchQuery } from "./search-text";

type Condition = [sql: string, ...values: SqlValue[]];

function checkedName(kind: string, name: string, known: string[], dataset: Dataset): string {
  if (known.includes(name)) return name;
  const has = known.length > 0 ? known.join(", ") : "none";
  throw new UserError(`${dataset.name} has no ${kind} "${name}". It has: ${has}.`);
}

export function requireBaseline(dataset: Dataset, name: string): string {
  return checkedName("stored baseline", name, dataset.baselines, dataset);
}

function conditionsOf(filter: PairFilter, dataset: Dataset): Condition[] {
  const conditions: Condition[] = [];
  const splits = dataset.splits.map(({ name }) => name);
  if (filter.split !== undefined && splits.join() !== WHOLE_SPLIT) {
    const split = checkedName("split", filter.split, splits, dataset);
    conditions.push(["split = ?", JSON.stringify(split)]);
  }
  if (filter.subset !== undefined) conditions.push(["subset = ?", JSON.stringify(filter.subset)]);
  if (filter.minDifficulty !== undefined) {
    conditions.push(["difficulty >= ?", filter.minDifficulty]);
  }
  if (filter.maxDifficulty !== undefined) {
    conditions.push(["difficulty <= ?", filter.maxDifficulty]);
  }
  if (filter.minLength !== undefined || filter.maxLength !== undefined) {
    const range = [filter.minLength ?? 0, filter.maxLength ?? Number.MAX_SAFE_INTEGER];
    const either = "(chosen_length BETWEEN ? AND ? OR rejected_length BETWEEN ? AND ?)";
    conditions.push([either, ...range, ...range]);
  }
  if (filter.hardOnly) {
    const wanted = filter.baseline ?? dataset.baselines[0];
    if (wanted === undefined) throw new UserError(whyNoHardOnly(dataset));
    conditions.push([
      "EXISTS (SELECT 1 FROM json_each(baseline_margins) AS m WHERE m.key = ? AND m.value <= 0)",
      requireBaseline(dataset, wanted),
    ]);
  }
  return conditions;
}

/**
 * One array of numbers per column, over the pairs that pass the filter, in stored order. The driver
 * takes microseconds to hand over a row, so each column travels as one JSON value.
 */
export function matchingColumns<Column extends string>(
  store: Store,
  filter: PairFilter,
  columns: Column[],
): { dataset: Dataset; values: Record<Column, number[]> } {
  const { key, dataset } = requireDataset(store, filter.dataset);
  const query = searchQuery(filter.search ?? "");
  const conditions = conditionsOf(filter, dataset);
  if (query) conditions.push(["pair_search MATCH ?", query]);
  const from = query
    ? "pair_search CROSS JOIN pairs ON pairs.key = pair_search.rowid WHERE pair_search.rowid"
    : "pairs NOT INDEXED WHERE key";
  const row = store.get<Record<Column, string>>(
    `SELECT ${columns.map((column) => `json_group_array(${column}) AS ${column}`).join(", ")}
     FROM ${from} BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)
     ${conditions.map(([sql]) => `AND ${sql}`).join(" ")}`,
    ...keyRange(key),
    ...conditions.flatMap(([, ...values]) => values),
  );
  const values = columns.map((column) => [column, JSON.parse(row?.[column] ?? "[]")]);
  return { dataset, values: Object.fromEntries(values) };
}
