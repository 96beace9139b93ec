import type { Span } from "../span";
import { jsonItems, jsonText } from "./json-items";
import { itemText, textItems } from "./text-items";
import { type Weight, weightIn, withoutWeight } from "./weight";
import { xmlItems, xmlText } from "./xml-items";

/** `text` is its wording, without markers, tags or weight. The span is all of it in the rubric. */
export type Criterion = Span & { text: string; weight: Weight | null };

function itemsOf(rubric: string): [Span[], (item: string) => string] {
  const json = jsonItems(rubric);
  if (json) return [json, jsonText];
  const xml = xmlItems(rubric);
  return "items" in xml ? [xml.items, xmlText] : [textItems(rubric, xml.within), itemText];
}

/** A rubric's criteria in order, whether it is JSON, nested XML, a list, a table or prose. */
export function splitCriteria(rubric: string): Criterion[] {
  const [items, wordingOf] = itemsOf(rubric);
  return items.flatMap(({ start, end }) => {
    const item = rubric.slice(start, end);
    const wording = wordingOf(item);
    const weight = weightIn(wordingOf === itemText ? wording : item);
    const text = withoutWeight(wording, weight).trim();
    return text ? [{ start, end, text, weight }] : [];
  });
}

/** The rubric with one criterion cut out and all else as it was. JSON stays valid. */
export function withoutCriterion(rubric: string, { start, end }: Span): string {
  const [before, after] = [rubric.slice(0, start), rubric.slice(end)];
  if (jsonItems(rubric)) {
    if (/^\s*,/.test(after)) return before + after.replace(/^\s*,\s*/, "");
    return before.trimEnd().replace(/,$/, "") + after;
  }
  const gaps = [
    before.slice(before.trimEnd().length),
    after.slice(0, after.length - after.trimStart().length),
  ] as const;
  // The wider gap stays, so that a paragraph or a closing tag keeps its place.
  const [breaksBefore = 0, breaksAfter = 0] = gaps.map((gap) => gap.split("\n").length);
  return (before.trimEnd() + gaps[breaksBefore > breaksAfter ? 0 : 1] + after.trimStart()).trim();
}

/** The number, from 1, of the criterion that holds an offset. Null outside them all. */
export function criterionAt(criteria: Span[], offset: number): number | null {
  return criteria.findIndex(({ start, end }) => start <= offset && offset < end) + 1 || null;
}
