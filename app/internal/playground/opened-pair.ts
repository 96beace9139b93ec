import { responseLetters } from "@/lib/dataset/conversation-list";
import type { Dataset } from "@/lib/dataset/dataset";
import type { Pair } from "@/lib/dataset/pair";
import { activityOn, type BenchView } from "@/lib/playground/activity";
import { getBench } from "@/lib/store/benches";
import type { Store } from "@/lib/store/database";
import { requireDataset } from "@/lib/store/datasets";
import { conversationPairs } from "@/lib/store/pairs";

export type OpenedPair = {
  pair: Pair;
  letters: Record<"chosen" | "rejected", string | undefined>;
  dataset: Dataset;
  view: BenchView;
};

/** All that the playground shows of a pair. */
export function openedPair(store: Store, pair: Pair): OpenedPair {
  const letters = responseLetters(conversationPairs(store, pair));
  return {
    pair,
    letters: { chosen: letters.get(pair.chosen), rejected: letters.get(pair.rejected) },
    dataset: requireDataset(store, pair.datasetId).dataset,
    view: { bench: getBench(store, pair.id), ...activityOn(pair.id) },
  };
}
