import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { responseLetters } from "@/lib/dataset/conversation-list";
import { activityOn, type BenchView } from "@/lib/playground/activity";
import { appStore } from "@/lib/store/app-store";
import { getBench } from "@/lib/store/benches";
import { requireDataset } from "@/lib/store/datasets";
import { conversationPairs } from "@/lib/store/pairs";
import { requirePair } from "@/lib/store/require-pair";

export const GET = jsonRoute(z.object({ pairId: z.string() }), ({ pairId }) => {
  const store = appStore();
  const pair = requirePair(store, pairId);
  const letters = responseLetters(conversationPairs(store, pair));
  const view: BenchView = { bench: getBench(store, pairId), ...activityOn(pairId) };
  return {
    pair,
    letters: { chosen: letters.get(pair.chosen), rejected: letters.get(pair.rejected) },
    dataset: requireDataset(store, pair.datasetId).dataset,
    view,
  };
});
