import type { Reply } from "./chat-model";

/** Reads any provider's `finish_reason`. Null when the server broke off, which is a failed call. */
export function finishOf(
  reason: string | null | undefined,
  refused = false,
): Reply["finish"] | null {
  const said = reason?.toLowerCase() ?? "stop";
  if (/error|abort|cancel|insufficient/.test(said)) return null;
  if (refused || /content_filter|refusal|safety/.test(said)) return "refusal";
  return /length|max_tokens|context_window/.test(said) ? "length" : "stop";
}
