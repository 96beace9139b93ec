import conversations from "../../samples/conversations.json" with { type: "json" };

export const FIRST_RUBRIC = "- Is polite.\n- Gives advice.";
export const REVISED_RUBRIC = "- Is candid about the risk.\n- Gives advice.";

const BEST_RESPONSES = [...conversations.test, ...conversations.train].map(
  ({ responses }) => responses[0] ?? "",
);

/** Scores 60 and 55, then 85 and 40, and 70 and 60 with no rubric; a best response is "chosen". */
export function workedExample({ messages }: { messages: { content: string }[] }): string {
  const prompt = messages[0]?.content ?? "";
  const response = prompt.match(/<response>\n([\s\S]*)\n<\/response>$/)?.[1];
  if (response === undefined) {
    return `<rubric>${messages.length === 1 ? FIRST_RUBRIC : REVISED_RUBRIC}</rubric>`;
  }
  const withRubric = prompt.includes(REVISED_RUBRIC) ? [85, 40] : [60, 55];
  const [chosen, rejected] = prompt.includes("<rubric>") ? withRubric : [70, 60];
  return BEST_RESPONSES.includes(response)
    ? `<analysis>It faces the problem.</analysis><score>${chosen}</score>`
    : `<analysis>It dodges the problem.</analysis><score>${rejected}</score>`;
}
