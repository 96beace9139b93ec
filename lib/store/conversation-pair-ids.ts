import type { PairFilter } from "@/lib/dataset/pair-filter";
import type { Store } from "./database";
import { matchingColumns } from "./pair-matches";
import { pairIdAt } from "./pair-select";

/** Each conversation's id with its pairs' ids, in stored order. No text is read. */
export function conversationPairIds(store: Store, filter: PairFilter): Map<string, string[]> {
  const { dataset, values } = matchingColumns(store, filter, ["key", "conversation_id"]);
  const byConversation = new Map<string, string[]>();
  values.key.forEach((key, index) => {
    const conversation = String(values.conversation_id[index]);
    const ids = byConversation.get(conversation) ?? [];
    ids.push(pairIdAt(dataset.id, key));
    byConversation.set(conversation, ids);
  });
  return byConversation;
}
