import { useState } from "react";

const keyOf = (name: string): string => `rubric-playground:draft:${name}`;

export function readTabDraft(name: string): string | null {
  return sessionStorage.getItem(keyOf(name));
}

export function writeTabDraft(name: string, text: string | null): void {
  if (text === null) sessionStorage.removeItem(keyOf(name));
  else sessionStorage.setItem(keyOf(name), text);
}

/** Unsaved text that survives a reload and a visit to another screen. Null when there is none. */
export function useTabDraft(name: string): [string | null, (text: string | null) => void] {
  const [draft, setDraft] = useState(() => readTabDraft(name));
  return [
    draft,
    (text) => {
      setDraft(text);
      writeTabDraft(name, text);
    },
  ];
}
