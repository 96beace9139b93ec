import { randomBytes } from "node:crypto";
import { conversationIdOf } from "@/lib/dataset/conversation-id";
import { WHOLE_SPLIT } from "@/lib/dataset/dataset";
import type { Pair, PairText } from "@/lib/dataset/pair";
import type { Store } from "./database";
import { listDatasets, saveDataset } from "./datasets";
import { pairIdAt } from "./pair-select";
import { getPair, iteratePairs } from "./pairs";
import { KEYS_PER_DATASET } from "./schema/datasets";

const ORIGIN = "Rollouts opened from Curves";

/** The first stored pair, in any dataset, with exactly this text. */
export function findPairByText(store: Store, text: PairText): Pair | undefined {
  const rows = store.all<{ id: string; key: number }>(
    `SELECT datasets.id, pairs.key FROM pairs JOIN datasets ON datasets.key = pairs.key / ${KEYS_PER_DATASET}
     WHERE conversation_id = ? AND datasets.id IS NOT NULL ORDER BY pairs.key`,
    conversationIdOf(text.messages),
  );
  return rows
    .map(({ id, key }) => getPair(store, pairIdAt(id, key)))
    .find((pair) => pair?.chosen === text.chosen && pair.rejected === text.rejected);
}

/** Appends to a dataset of its own, since the user neither wrote nor labelled these pairs. */
export function addRolloutPair(store: Store, text: PairText): Pair {
  return store.transaction(() => {
    const old = listDatasets(store).find(({ source }) => source.origin === ORIGIN);
    const earlier = old ? [...iteratePairs(store, { dataset: old.id })] : [];
    saveDataset(store, {
      // Not a fixed id: after a deletion, new pairs must not inherit the old ones' history.
      id: old?.id ?? `rollouts${randomBytes(4).toString("hex")}`,
      name: old?.name ?? "Imported rollouts",
      source: { kind: "file", origin: ORIGIN },
      splits: { [WHOLE_SPLIT]: [...earlier, { ...text, details: {} }] },
    });
    return findPairByText(store, text) as Pair;
  });
}
