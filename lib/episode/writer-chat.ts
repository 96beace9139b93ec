import type { Turn } from "@/lib/dataset/pair";
import { transcriptOf } from "@/lib/dataset/transcript";
import type { ChatMessage } from "@/lib/model/chat-model";
import { fillTemplate } from "@/lib/model/template";

/** A finished turn: what the writer said, and what it was told about that. */
export type Exchange = { reply: string; feedback: string };

/** The chat that the writer continues. With no exchanges it is Phase 1, which sees no response. */
export function writerChat(template: string, messages: Turn[], past: Exchange[]): ChatMessage[] {
  return [
    { role: "user", content: fillTemplate(template, { conversation: transcriptOf(messages) }) },
    ...past.flatMap(({ reply, feedback }): ChatMessage[] => [
      { role: "assistant", content: reply },
      { role: "user", content: feedback },
    ]),
  ];
}
