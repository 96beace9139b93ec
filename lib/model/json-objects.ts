/** The index just past the brace that closes the one at `start`, or -1. Aware of strings. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return at + 1;
  }
  return -1;
}

function parsed(json: string): Record<string, unknown> | null {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

/**
 * The outermost JSON objects in a reply, in order, whatever fences or chatter surround them.
 * A broken one is null, so that nothing nested in it passes for the answer.
 */
export function jsonObjects(text: string): (Record<string, unknown> | null)[] {
  const objects: (Record<string, unknown> | null)[] = [];
  const opening = /\{\s*"/g;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const end = endOfObject(text, found.index);
    if (end < 0) return [...objects, null];
    objects.push(parsed(text.slice(found.index, end)));
    opening.lastIndex = end;
  }
  return objects;
}
