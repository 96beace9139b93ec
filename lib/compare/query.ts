import { z } from "zod";
import { MEASURES } from "./measures";

/** Each run has a letter in the charts. */
export const MOST_RUNS = 26;

const runId = z.string().max(100);

/** A comparison as its URL gives it. */
export const comparisonQuerySchema = z.object({
  /** Null for the latest runs that compare. */
  runs: z
    .array(runId)
    .refine((ids) => ids.length <= MOST_RUNS, `Compare takes up to ${MOST_RUNS} runs at a time.`)
    .nullable(),
  /** The run that the others are measured against. */
  against: runId.nullable(),
  /** Keeps to the pairs that every run scored. */
  common: z.boolean(),
  measure: z.enum(MEASURES),
});

export type ComparisonQuery = z.infer<typeof comparisonQuerySchema>;

export function queryFromParams(params: Pick<URLSearchParams, "get">): ComparisonQuery {
  const ids = (params.get("runs") ?? "").split(",").map((id) => id.trim());
  const runs = [...new Set(ids.filter(Boolean))];
  return {
    runs: runs.length > 0 ? runs : null,
    against: params.get("against"),
    common: params.get("common") === "1",
    measure: MEASURES.find((measure) => measure === params.get("measure")) ?? "accuracy",
  };
}
