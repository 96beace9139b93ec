import { useSearchParams } from "next/navigation";
import { useState } from "react";

/** Replaces the URL's query with no request to the server. `push` adds a step for Back. */
export function setUrlParams(params: URLSearchParams, { push = false } = {}): void {
  const url = params.size > 0 ? `?${params}` : location.pathname;
  history[push ? "pushState" : "replaceState"](null, "", url);
}

/** Sets some parameters and keeps the rest. Null removes one. */
export function changeUrlParams(
  changes: Record<string, string | null>,
  options?: { push?: boolean },
): void {
  const params = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) params.delete(name);
    else params.set(name, value);
  }
  setUrlParams(params, options);
}

/** A choice kept in the URL. The first option is the default, and stays out of it. */
export function useUrlChoice<const Option extends string>(
  name: string,
  options: readonly [Option, ...Option[]],
): [Option, (option: Option) => void] {
  const value = useSearchParams().get(name);
  const inUrl = options.find((option) => option === value) ?? options[0];
  // The URL follows in a transition, which can lag behind the click.
  const [view, setView] = useState({ inUrl, shown: inUrl });
  if (view.inUrl !== inUrl) setView({ inUrl, shown: inUrl });
  return [
    view.shown,
    (option) => {
      setView({ inUrl, shown: option });
      changeUrlParams({ [name]: option === options[0] ? null : option });
    },
  ];
}
