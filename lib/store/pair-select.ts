import { pairIdOf } from "@/lib/dataset/dataset-id";
import type { Pair, PairContent } from "@/lib/dataset/pair";
import type { SqlValue, Store } from "./database";
import { KEYS_PER_DATASET } from "./schema/datasets";

type PairRow = {
  key: number;
  conversation_id: string;
  split: string;
  position: number;
  content: string;
};

export function pairIdAt(datasetId: string, key: number): string {
  return pairIdOf(datasetId, key % KEYS_PER_DATASET);
}

/** Whole pairs in stored order. `condition` must keep to the one dataset. */
export function pairsWhere(
  store: Store,
  datasetId: string,
  condition: string,
  ...values: SqlValue[]
): Pair[] {
  return store
    .all<PairRow>(
      `SELECT key, conversation_id, split, position, content
       FROM pairs JOIN pair_contents USING (key) WHERE ${condition} ORDER BY key`,
      ...values,
    )
    .map((row) => ({
      id: pairIdAt(datasetId, row.key),
      conversationId: row.conversation_id,
      datasetId,
      split: JSON.parse(row.split),
      position: row.position,
      ...(JSON.parse(row.content) as PairContent),
    }));
}
