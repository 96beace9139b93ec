"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useLayoutEffect, useMemo, useState } from "react";
import { UrlParamsContext, urlChanges } from "./use-url-params";

/**
 * The router reports a new query in a transition, which can lag behind the next click or key.
 * Until it does, this gives the query that was last set.
 */
export function UrlParamsProvider({ children }: { children: ReactNode }): ReactNode {
  const routed = useSearchParams();
  const [ahead, setAhead] = useState<{ of: URLSearchParams; query: string }>();
  useLayoutEffect(() => {
    const stop = new AbortController();
    const follow = (): void => setAhead({ of: routed, query: location.search.slice(1) });
    urlChanges.addEventListener("change", follow, { signal: stop.signal });
    window.addEventListener("popstate", () => setAhead(undefined), { signal: stop.signal });
    return () => stop.abort();
  }, [routed]);
  const query = ahead?.of === routed ? ahead.query : `${routed}`;
  const params = useMemo(() => new URLSearchParams(query), [query]);
  return <UrlParamsContext value={params}>{children}</UrlParamsContext>;
}
