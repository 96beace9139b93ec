import { hashOf } from "@/lib/hash";
import type { Turn } from "./pair";

/** The same text has the same id in every dataset. */
export function conversationIdOf(messages: Turn[]): string {
  return hashOf(messages.map(({ role, content }) => [role, content]));
}
