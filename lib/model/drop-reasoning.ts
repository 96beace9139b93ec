/**
 * What a model said once its thinking is set aside. Some chat templates supply the opening tag,
 * so a lone `</think>` ends reasoning too; an unclosed `<think>` runs to the end.
 */
export function dropReasoning(text: string): string {
  let kept = "";
  let thinking = false;
  let from = 0;
  for (const tag of text.matchAll(/<(\/?)think>/gi)) {
    const closes = tag[1] === "/";
    if (!thinking) kept = closes ? "" : kept + text.slice(from, tag.index);
    thinking = !closes;
    from = tag.index + tag[0].length;
  }
  return thinking ? kept : kept + text.slice(from);
}
