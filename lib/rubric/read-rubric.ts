import type { Reply } from "@/lib/model/chat-model";
import { dropReasoning } from "@/lib/model/drop-reasoning";
import { lastTag } from "@/lib/model/last-tag";
import type { Result } from "@/lib/result";

export function readRubric({ text, finish }: Pick<Reply, "text" | "finish">): Result<string> {
  if (finish === "length") return { ok: false, error: "The reply was cut off at the token limit." };
  if (finish === "refusal") return { ok: false, error: "The writer refused to answer." };
  const tag = lastTag(dropReasoning(text), "rubric");
  if (!tag) return { ok: false, error: "The reply has no <rubric> tag." };
  if (!tag.closed) return { ok: false, error: "The reply's last <rubric> tag is never closed." };
  const rubric = tag.content.trim();
  return rubric ? { ok: true, value: rubric } : { ok: false, error: "The rubric is empty." };
}

/** The rubric so far in a reply that is still streaming. For display only. */
export function partialRubric(textSoFar: string): string {
  return dropReasoning(textSoFar)
    .replace(/^[\s\S]*<rubric>\s*/i, "")
    .replace(/<\/rubric>[\s\S]*$|<\/?[a-z]*$/i, "");
}
