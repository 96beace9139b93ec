import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { listedConversation } from "@/lib/dataset/conversation-list";
import { appStore } from "@/lib/store/app-store";
import { listNotes } from "@/lib/store/notes";
import { conversationPairs, getPair } from "@/lib/store/pairs";

const MOST_LISTED = 200;

export const GET = jsonRoute(z.object({ tag: z.string().nullable() }), ({ tag }) => {
  const store = appStore();
  const all = listNotes(store, tag);
  const notes = all.slice(0, MOST_LISTED).map((note) => {
    const pair = getPair(store, note.pairId);
    const listed = pair && listedConversation(pair, conversationPairs(store, pair), [pair]);
    return { ...note, title: listed ? `${listed.pairs[0]?.label} · ${listed.title}` : null };
  });
  return { notes, total: all.length };
});
