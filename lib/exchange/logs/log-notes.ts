import { counted } from "@/lib/dataset/counted";
import type { Series } from "./curve";

const NAMED = 5;

function firstFew(items: (string | number)[]): string {
  return `${items.slice(0, NAMED).join(", ")}${items.length > NAMED ? ", …" : ""}`;
}

/** Keeps the first few reasons for skipping a row, and counts the rest. */
export function skippedRows(): { add(place: string, why: string): void; notes(): string[] } {
  const first: string[] = [];
  let more = 0;
  return {
    add(place, why) {
      if (first.length < NAMED) first.push(`Skipped ${place}: ${why}.`);
      else more++;
    },
    notes: () => (more > 0 ? [...first, `Skipped ${counted(more, "more row")}.`] : first),
  };
}

/** `rows` has each row's step, and its reward or NaN. Rows may share a step. */
export function rewardGapNote(rows: Series, reward: string, noun: string): string[] {
  const gaps = new Set<number>();
  for (let at = 0; at < rows.steps.length; at++) {
    if (Number.isNaN(rows.values[at])) gaps.add(rows.steps[at] as number);
  }
  for (let at = 0; gaps.size > 0 && at < rows.steps.length; at++) {
    if (!Number.isNaN(rows.values[at])) gaps.delete(rows.steps[at] as number);
  }
  if (gaps.size === 0) return [];
  return [
    `Skipped ${counted(gaps.size, noun)} (${firstFew([...gaps])}) where ${reward} is NaN, infinite, null or missing. A gap is left out of the mean, and never read as 0.`,
  ];
}

export function emptyValuesNote(counts: [metric: string, values: number][]): string[] {
  const total = counts.reduce((sum, [, values]) => sum + values, 0);
  const metrics = firstFew(counts.map(([metric]) => metric));
  return total > 0
    ? [`Skipped ${counted(total, "NaN, infinite or null value")} of ${metrics}.`]
    : [];
}
