import { type Span, trimSpan } from "../span";
import { weightIn } from "./weight";

type Line = Span & { text: string; indent: number };

const NUMBERED =
  /^(?:#{1,6} )?(?:\*\*)?(?:\(?\d{1,3}[.)](?!\d)|\d{1,3}[、．）]|criterion \d{1,3}\b[:.)]?)\s*/i;
const BULLET = /^(?:[-*+–]\s+|[•・]\s*|\(?[a-z]\)\s+)/;
const HEADING = /^#{1,6} /;
/** "Safety (40%): …", with no list marker. */
const LABELLED = /^[^.:|#]{2,40}:(?:\*\*)? +\S/;
const INLINE_NUMBER = /(?<=\s)\(?\d{1,2}[.)] /g;
const CLOSING = /^\W*(?:total|overall|final score)\b/i;
const ROW = /^\|/;
const TABLE_RULE = /^\|[\s:|-]+$/;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|Dr|Mr|Mrs|Ms))[.!?]["”)]?(?=\s+\P{Ll})|[。！？]/gu;
/** Says how to score, and sets no criterion. */
const ABOUT_SCORING =
  /[:：]$|^\W*total\b|^(?:score|rate|grade)(?: (?:the|each) (?:response|answer|reply))? (?:from|on a scale|out of)\b[^,:;]{0,24}$/i;

function linesOf(text: string, within: Span): Line[] {
  return [...text.slice(within.start, within.end).matchAll(/[^\r\n]+/g)].flatMap((line) => {
    const from = within.start + line.index;
    const { start, end } = trimSpan(text, { start: from, end: from + line[0].length });
    return end > start ? [{ start, end, text: text.slice(start, end), indent: start - from }] : [];
  });
}

/** The outermost lines with a marker, each with the lines that continue it. */
function itemsBy(marker: RegExp, text: string, lines: Line[]): Span[] {
  const indent = lines.reduce(
    (least, line) => (marker.test(line.text) ? Math.min(least, line.indent) : least),
    Infinity,
  );
  const items: Span[] = [];
  let open: Span | null = null;
  for (const line of lines) {
    if (marker.test(line.text) && line.indent <= indent + 1) {
      open = { start: line.start, end: line.end };
      items.push(open);
    } else if (open) {
      const adjoins = !/\n\s*\n/.test(text.slice(open.end, line.start));
      const isTitle = HEADING.test(text.slice(open.start, open.start + 7));
      const isOwn = HEADING.test(line.text) || (marker === BULLET && ABOUT_SCORING.test(line.text));
      const belongs =
        line.indent > indent || (!isOwn && (adjoins || isTitle || BULLET.test(line.text)));
      if (belongs && !CLOSING.test(line.text)) open.end = line.end;
      else open = null;
    }
  }
  return items;
}

function sentencesOf(text: string, line: Line): Span[] {
  const ends = [...line.text.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  return [...ends, line.text.length]
    .map((end, at) => ({ start: line.start + (ends[at - 1] ?? 0), end: line.start + end }))
    .map((span) => trimSpan(text, span))
    .filter(({ start, end }) => end > start);
}

/** "1. Is kind. 2. Is brief." on one line. */
function inlineItems(text: string, { start, end }: Span): Span[] {
  const starts = [start];
  for (const { 0: marker, index } of text.slice(start, end).matchAll(INLINE_NUMBER)) {
    if (Number(marker.replace(/\D/g, "")) === starts.length + 1) starts.push(start + index);
  }
  return starts.map((from, at) => trimSpan(text, { start: from, end: starts[at + 1] ?? end }));
}

/** The items of a list or a table, or else the sentences of prose. */
export function textItems(text: string, within: Span): Span[] {
  const lines = linesOf(text, within);
  const rule = lines.findIndex((line) => TABLE_RULE.test(line.text));
  const rows = rule < 0 ? [] : lines.slice(rule + 1).filter((line) => ROW.test(line.text));
  const [numbered = [], bullets = [], headings = []] = [NUMBERED, BULLET, HEADING].map((marker) =>
    itemsBy(marker, text, lines),
  );
  // Whichever list starts first is the outer one.
  const lists = [numbered, bullets, rows]
    .filter((items) => items.length > 0)
    .sort((a, b) => (a[0]?.start ?? 0) - (b[0]?.start ?? 0));
  // Headings with weights are the criteria, and the lists under them only describe those.
  const weighted = headings.filter(({ start, end }) =>
    weightIn(text.slice(start, end).split("\n", 1)[0] ?? ""),
  );
  const labelled = lines.filter((line) => LABELLED.test(line.text) && !CLOSING.test(line.text));
  const inline = numbered.length === 1 ? numbered.flatMap((item) => inlineItems(text, item)) : [];
  const list = [weighted, ...lists, headings, inline].find((items) => items.length > 1) ?? lists[0];
  if (list) return list;
  if (labelled.length > 1 && 2 * labelled.length > lines.length) return labelled;
  return lines
    .filter((line) => !HEADING.test(line.text))
    .flatMap((line) => sentencesOf(text, line))
    .filter(({ start, end }) => !ABOUT_SCORING.test(text.slice(start, end)));
}

export function itemText(item: string): string {
  if (ROW.test(item)) {
    const cells = item.split("|").map((cell) => cell.trim());
    return cells.filter(Boolean).join(": ");
  }
  const marker = [NUMBERED, BULLET, HEADING].find((pattern) => pattern.test(item));
  return (marker ? item.replace(marker, "") : item).replaceAll("**", "");
}
