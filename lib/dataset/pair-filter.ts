// The small build, because this file is part of the playground's first load.
import * as z from "zod/mini";

const name = z.string().check(z.minLength(1), z.maxLength(500));
const length = z.int().check(z.gte(0));
const share = z.number().check(z.gte(0), z.lte(1));

export const pairFilterSchema = z.object({
  /** A dataset's id or name. */
  dataset: name,
  split: z.optional(name),
  subset: z.optional(name),
  search: z.optional(z.string().check(z.maxLength(500))),
  /** Both ends are included. */
  minDifficulty: z.optional(share),
  maxDifficulty: z.optional(share),
  /** In characters, of either response. Both ends are included. */
  minLength: z.optional(length),
  maxLength: z.optional(length),
  /** Keeps the pairs whose stored baseline margin is at most 0. */
  hardOnly: z.optional(z.boolean()),
  /** The stored baseline that `hardOnly` reads; by default the dataset's first. */
  baseline: z.optional(name),
});

export type PairFilter = z.infer<typeof pairFilterSchema>;

const PARAMETERS: Record<keyof PairFilter, string> = {
  dataset: "dataset",
  split: "split",
  subset: "subset",
  search: "q",
  minDifficulty: "difficulty_min",
  maxDifficulty: "difficulty_max",
  minLength: "length_min",
  maxLength: "length_max",
  hardOnly: "hard_only",
  baseline: "baseline",
};

const FIELDS = Object.keys(PARAMETERS) as (keyof PairFilter)[];

/** Writes the filter over a copy of `others`, whose unrelated parameters stay. */
export function filterToParams(filter: PairFilter, others?: URLSearchParams): URLSearchParams {
  const params = new URLSearchParams(others);
  for (const field of FIELDS) {
    const value = filter[field];
    if (value === undefined || value === "" || value === false) params.delete(PARAMETERS[field]);
    else params.set(PARAMETERS[field], String(value));
  }
  return params;
}

function typed(field: keyof PairFilter, text: string): unknown {
  if (field === "hardOnly") return text === "true" || text === "1";
  return /^(min|max)/.test(field) ? Number(text) : text;
}

/** People edit URLs, so a parameter that makes no sense is dropped rather than refused. */
export function filterFromParams(params: URLSearchParams, defaultDataset: string): PairFilter {
  const fields = FIELDS.flatMap((field) => {
    const text = params.get(PARAMETERS[field]);
    const parsed = text ? pairFilterSchema.shape[field].safeParse(typed(field, text)) : undefined;
    return parsed?.success ? [[field, parsed.data]] : [];
  });
  return { dataset: defaultDataset, ...Object.fromEntries(fields) };
}
