import type { Turn } from "./pair";

/** A conversation as a prompt shows it. */
export function transcriptOf(messages: Turn[]): string {
  return messages
    .map(({ role, content }) => `${role.charAt(0).toUpperCase()}${role.slice(1)}: ${content}`)
    .join("\n\n");
}
