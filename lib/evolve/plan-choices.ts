// Apart from the schema, so that the screens can import these without Zod.

export const PROVIDERS = ["replay_buffer", "inferred_question", "rubric"] as const;
export type Provider = (typeof PROVIDERS)[number];

export const PAIR_SOURCES = ["labelled", ...PROVIDERS, "combined"] as const;
export type PairSource = (typeof PAIR_SOURCES)[number];

export const PLAN_DEFAULTS = {
  steps: 8,
  batch: 4,
  ageGap: [0, 1000] as [number, number],
  policyPrompt: "You are a helpful assistant.",
};
