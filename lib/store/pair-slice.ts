import type { Pair } from "@/lib/dataset/pair";
import type { PairFilter } from "@/lib/dataset/pair-filter";
import type { Store } from "./database";
import { matchingColumns } from "./pair-matches";
import { pairsWhere } from "./pair-select";

/** A stretch of the matching pairs in split order, without reading the text of those before it. */
export function slicePairs(
  store: Store,
  filter: PairFilter,
  { offset, limit }: { offset: number; limit: number },
): { pairs: Pair[]; total: number } {
  const { dataset, values } = matchingColumns(store, filter, ["key"]);
  const keys = JSON.stringify(values.key.slice(offset, offset + limit));
  const pairs = pairsWhere(store, dataset.id, "key IN (SELECT value FROM json_each(?))", keys);
  return { pairs, total: values.key.length };
}
