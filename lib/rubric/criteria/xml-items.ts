import type { Span } from "../span";

type Element = Span & { name: string; inner: Span; children: Element[] };

const TAG = /<(\/?)([a-z][\w-]*)(?:\s[^<>]*)?>/gi;
const CRITERION = /^(?:criterion|item|rule|check)[_-]?\d*$/;
const FIELD = /^(?:name|title|description|text|weight|points|scale|instructions?|b|i|em|code)$/;
const DEEPEST = 32;

/** Elements that are closed. A stray tag, as in "avoids <b>", is text. */
function elementsOf(text: string): Element[] {
  const top: Element[] = [];
  const open: Element[] = [];
  for (const { 0: tag, 1: closes, 2: written = "", index } of text.matchAll(TAG)) {
    const name = written.toLowerCase();
    const end = index + tag.length;
    if (!closes) {
      const element = { name, start: index, end, inner: { start: end, end }, children: [] };
      if (!tag.endsWith("/>") && open.length < DEEPEST) open.push(element);
      continue;
    }
    const depth = open.findLastIndex((element) => element.name === name);
    if (depth < 0) continue;
    const [element, ...strays] = open.splice(depth) as [Element, ...Element[]];
    element.end = end;
    element.inner.end = index;
    element.children = [element, ...strays].flatMap(({ children }) => children);
    (open.at(-1)?.children ?? top).push(element);
  }
  return [...top, ...open.flatMap(({ children }) => children)];
}

function namedCriteria(elements: Element[]): Element[] {
  return elements.flatMap((one) => (CRITERION.test(one.name) ? one : namedCriteria(one.children)));
}

/** The criteria of a rubric in tags, or else the part of it to read as plain text. */
export function xmlItems(rubric: string): { items: Span[] } | { within: Span } {
  let within = { start: 0, end: rubric.length };
  let level = elementsOf(rubric);
  const named = namedCriteria(level);
  if (named.length > 0) return { items: named };
  for (;;) {
    const parts = level.filter(({ name }) => !FIELD.test(name));
    const tagged = parts.reduce((total, { start, end }) => total + end - start, 0);
    const [first] = parts;
    // Tags that cover little of the text are examples in it, not its structure.
    if (!first || tagged * 2 < within.end - within.start) return { within };
    if (parts.length > 1) return { items: parts };
    within = first.inner;
    level = first.children;
  }
}

export function xmlText(item: string): string {
  const title = /^<[^<>]*\b(?:name|title)="([^"]*)"/.exec(item)?.[1] ?? "";
  return [title, ...item.replace(/<(weight|points)>[^<]*<\/\1>/gi, "").split(/<\/?[a-z][^<>]*>/i)]
    .map((part) => part.trim())
    .filter(Boolean)
    .join(": ");
}
