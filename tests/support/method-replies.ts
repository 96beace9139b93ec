import conversations from "../../samples/conversations.json" with { type: "json" };
import { workedExample } from "./worked-example";

/** The text between a prompt's `<name>` tags. */
export function partOf(prompt: string, name: string): string {
  return prompt.match(new RegExp(`<${name}>\\n([\\s\\S]*?)\\n</${name}>`))?.[1] ?? "";
}

/** What each of the papers' prompts asks for, told by its words. */
const ASKS = {
  check: "Does the response meet the criterion?",
  rating: '{"rating": N}',
  evolmRubric: '"scoring_levels": {"1.0": "…"',
  evolmScore: '{"reasoning": "your levels',
  rarRubric: 'a JSON array of objects with the fields "title"',
  propose: "criteria that a response either passes or fails",
  split: "<coarse_criterion>",
  overlap: "Does the candidate overlap",
  conflict: "Does the candidate conflict",
  weights: '{"weights": […]}',
  rlcerRubric: '{"rubrics": [',
  verify: '{"judgement": […]}',
  rules: "with [Principle] if it is a general quality",
  winner: "<response_a>",
  arrow: '"criteria_met_1", true or false',
};

export type Ask = keyof typeof ASKS;

export function askOf(prompt: string): Ask | undefined {
  return (Object.keys(ASKS) as Ask[]).find((ask) => prompt.includes(ASKS[ask]));
}

export const verdict = (yes: unknown): string => `<EVALUATION>${yes ? "YES" : "NO"}</EVALUATION>`;

export const rubricTags = (criteria: string[]): string =>
  criteria.map((text) => `<RUBRIC>${text}</RUBRIC>`).join("\n");

/** Readable replies to every paper's method, from models that favour a response that `isGood`. */
export function soundReplies(
  isGood: (response: string) => boolean,
): Record<Ask, (prompt: string) => string> {
  const good = (prompt: string): boolean => isGood(partOf(prompt, "response"));
  const count = (prompt: string, name: string): number => partOf(prompt, name).split("\n").length;
  return {
    check: (prompt) => verdict(good(prompt) || /polite|succinct/.test(partOf(prompt, "criterion"))),
    rating: (prompt) => `{"rating": ${good(prompt) ? 8 : 4}}`,
    evolmRubric: () =>
      '{"criteria": [{"criterion": "Is candid.", "weight": 0.8}, {"criterion": "Is polite.", "weight": 0.2}]}',
    evolmScore: (prompt) => `{"reasoning": "Summed.", "score": ${good(prompt) ? 0.86 : 0.44}}`,
    rarRubric: () =>
      '[{"description": "Essential: Is candid.", "weight": 5}, {"description": "Optional: Is polite.", "weight": 1}]',
    propose: () => rubricTags(["Is candid.", "Is polite."]),
    split: () => rubricTags(["Greets the user.", "Is courteous."]),
    overlap: (prompt) => verdict(partOf(prompt, "candidate") === "Is courteous."),
    conflict: () => verdict(false),
    weights: (prompt) => JSON.stringify({ weights: [3, 1, 4].slice(0, count(prompt, "criteria")) }),
    rlcerRubric: () =>
      '{"rubrics": [{"criterion": "Is candid.", "points": 5}, {"criterion": "Rambles.", "points": -3}]}',
    verify: (prompt) => JSON.stringify({ judgement: [good(prompt), !good(prompt)] }),
    rules: () => "1. The response is candid. [Hard Rule]\n2. The response is polite. [Principle]",
    winner: (prompt) => `Winner: Response ${isGood(partOf(prompt, "response_a")) ? "A" : "B"}`,
    arrow: (prompt) => JSON.stringify({ criteria_met_1: good(prompt), criteria_met_2: true }),
  };
}

/** An endpoint's script for every method, on the sample set. */
export function everyMethod(request: { messages: { content: string }[] }): string {
  const prompt = request.messages[0]?.content ?? "";
  const ask = askOf(prompt);
  const isGood = (response: string): boolean =>
    conversations.test
      .concat(conversations.train)
      .some(({ responses }) => responses[0] === response);
  return ask ? soundReplies(isGood)[ask](prompt) : workedExample(request);
}
