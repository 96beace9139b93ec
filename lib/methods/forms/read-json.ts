import { jsonrepair } from "jsonrepair";
import { jsonObjects } from "@/lib/model/json-objects";

function repaired(answer: string, opening: string, closing: string): unknown {
  const [from, to] = [answer.indexOf(opening), answer.lastIndexOf(closing)];
  // One that opens after the last has closed is unfinished, and it was the answer.
  if (from < 0 || to < answer.lastIndexOf(opening)) return undefined;
  try {
    return JSON.parse(jsonrepair(answer.slice(from, to + 1)));
  } catch {
    return undefined;
  }
}

/** The last JSON object with this field. If it is broken, an earlier one does not stand in. */
export function objectWith(answer: string, field: string): Record<string, unknown> | undefined {
  const whole = jsonObjects(answer).findLast((found) => found === null || field in found);
  if (whole) return whole;
  const mended = [repaired(answer, "{", "}")].flat().at(-1);
  const hasField = typeof mended === "object" && mended !== null && field in mended;
  return hasField ? (mended as Record<string, unknown>) : undefined;
}

export function arrayIn(answer: string): unknown[] | undefined {
  const found = repaired(answer, "[", "]");
  return Array.isArray(found) ? found : undefined;
}

/** Models often quote a number. */
export function numberIn(value: unknown): number | undefined {
  const number =
    typeof value === "string" && /^\s*[+-]?(\d+(\.\d+)?|\.\d+)\s*$/.test(value)
      ? Number(value)
      : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}

export function booleanIn(value: unknown): boolean | undefined {
  const word = typeof value === "object" ? "" : String(value).trim().toLowerCase();
  if (["true", "yes", "1"].includes(word)) return true;
  return ["false", "no", "0"].includes(word) ? false : undefined;
}
