import { type Span, trimSpan } from "../span";

type Container = { isArray: boolean; depth: number; name: string; from: number; items: Span[] };

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\],]/g;
const FENCED = /^\s*(?:```\w*\s*)?(?=[[{])/;
const CRITERIA_KEY = /criteri|rubric|checklist|items|rules/i;
const FIELD_KEY = /^"(?:name|title|description|criterion|text|weight|points)"/i;

function containersOf(text: string, offset: number): Container[] {
  const all: Container[] = [];
  const open: Container[] = [];
  let name = "";
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const inner = open.at(-1);
    const at = offset + index;
    if (token === "{" || token === "[") {
      const container = { isArray: token === "[", depth: open.length, from: at + 1, items: [] };
      open.push({ ...container, name: inner?.isArray ? "" : name });
      all.push(open.at(-1) as Container);
    } else if (token.startsWith('"')) name = token;
    else if (inner) {
      inner.items.push({ start: inner.from, end: at });
      inner.from = at + 1;
      if (token !== ",") open.pop();
    }
  }
  return all;
}

/** The criteria of a rubric that is JSON, fenced or not. Null for any other rubric. */
export function jsonItems(rubric: string): Span[] | null {
  const offset = FENCED.exec(rubric)?.[0].length;
  if (offset === undefined) return null;
  const json = rubric.slice(offset).trimEnd().replace(/```$/, "");
  try {
    JSON.parse(json);
  } catch {
    return null;
  }
  const containers = containersOf(json, offset).sort((a, b) => a.depth - b.depth);
  const itemsOf = ({ items }: Container): Span[] =>
    items.map((item) => trimSpan(rubric, item)).filter(({ start, end }) => end > start);
  const isOneCriterion = (container: Container): boolean =>
    itemsOf(container).some(({ start }) => FIELD_KEY.test(rubric.slice(start, start + 20)));
  const named = containers.filter(({ name }) => CRITERIA_KEY.test(name));
  const list =
    named.find(({ isArray }) => isArray) ??
    containers.find(({ isArray, depth }) => isArray && depth <= 1) ??
    [...named, ...containers].find((one) => one.items.length > 1 && !isOneCriterion(one));
  return list ? itemsOf(list) : [trimSpan(rubric, { start: offset, end: offset + json.length })];
}

/** An item's strings as prose, without the names of its usual fields. */
export function jsonText(item: string): string {
  const strings = [...item.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?/g)];
  return strings
    .filter(([, text = "", colon]) => !colon || !(FIELD_KEY.test(text) || text === '"id"'))
    .map(([, text = ""]) => JSON.parse(text))
    .join(": ");
}
