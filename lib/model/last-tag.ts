type Tagged = { closed: true; content: string } | { closed: false };

/** The last `<name>` in any letter case. When it is unclosed, an earlier one does not stand in. */
export function lastTag(text: string, name: string): Tagged | null {
  const opening = [...text.matchAll(new RegExp(`<${name}(?:\\s[^<>]*)?>`, "gi"))].at(-1);
  if (!opening) return null;
  const rest = text.slice(opening.index + opening[0].length);
  const end = rest.search(new RegExp(`</${name}\\s*>`, "i"));
  return end < 0 ? { closed: false } : { closed: true, content: rest.slice(0, end) };
}
