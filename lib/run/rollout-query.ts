// Safe to import in the browser.
import { z } from "zod";
import type { RolloutRow } from "./rollout";

const RESULTS = ["win", "tie", "loss", "rubric_missing", "unscored"] as const;

/** As a run's URL has it. People edit URLs, so what makes no sense is dropped. */
export const rolloutQuerySchema = z.object({
  result: z.enum(RESULTS).optional().catch(undefined),
  subset: z.string().optional(),
  tag: z.string().optional(),
  /** Keeps the rows whose `field` is at least `from` and below `to`. */
  field: z.string().optional(),
  from: z.coerce.number().optional().catch(undefined),
  to: z.coerce.number().optional().catch(undefined),
  /** A field, with a `-` first for the highest first. By default the worst lead. */
  sort: z.string().default("margin"),
  page: z.coerce.number().int().min(1).default(1).catch(1),
});

export type RolloutQuery = z.output<typeof rolloutQuerySchema>;

const FIELDS = new Map<string, (row: RolloutRow) => number | null | undefined>([
  ["position", (row) => row.position],
  ["reward", (row) => row.reward],
  ["margin", (row) => row.margin],
  ["chosen", (row) => row.scores?.chosen],
  ["rejected", (row) => row.scores?.rejected],
  ["difficulty", (row) => row.difficulty],
  ["length", (row) => row.lengthDifference],
  ["calls", (row) => row.cost.calls],
]);

/** One of the row's own numbers, or a metric. */
export function fieldOf(row: RolloutRow, field: string): number | null {
  const value = FIELDS.get(field)?.(row) ?? row.metrics[field];
  return typeof value === "number" ? value : null;
}

export function isWithin(value: number | null, from = -Infinity, to = Infinity): boolean {
  return value !== null && from <= value && value < to;
}

/** Rows without the sorted value come last in either direction. */
export function matchingRows(
  rows: RolloutRow[],
  { result, subset, field, from, to, sort }: RolloutQuery,
): RolloutRow[] {
  const direction = sort.startsWith("-") ? -1 : 1;
  const sorted = sort.replace(/^-/, "");
  const rank = (row: RolloutRow): number => {
    const value = fieldOf(row, sorted);
    return value === null ? Number.MAX_VALUE : direction * value;
  };
  return rows
    .filter(
      (row) =>
        (!result || row.outcome === result || row.status === result) &&
        (subset === undefined || row.subset === subset) &&
        (!field || isWithin(fieldOf(row, field), from, to)),
    )
    .sort((a, b) => rank(a) - rank(b));
}
