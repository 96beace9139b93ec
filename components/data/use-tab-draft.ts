import { useState } from "react";

/** Unsaved text that survives a reload and a visit to another screen. Null when there is none. */
export function useTabDraft(name: string): [string | null, (text: string | null) => void] {
  const key = `rubric-playground:draft:${name}`;
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key));
  return [
    draft,
    (text) => {
      setDraft(text);
      if (text === null) sessionStorage.removeItem(key);
      else sessionStorage.setItem(key, text);
    },
  ];
}
