import { type UseQueryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { JsonRoute } from "@/app/internal/json-route";
import { fetchJson, type InputOf, type OutputOf } from "./fetch-json";

/** Reads a route, typed by `typeof GET`. Its query key is `[path, input]`; a null input waits. */
export function useRoute<Route extends JsonRoute<unknown, unknown>>(
  path: string,
  input: InputOf<Route> | null,
  options?: Omit<UseQueryOptions<OutputOf<Route>>, "queryKey" | "queryFn">,
): UseQueryResult<OutputOf<Route>> {
  return useQuery<OutputOf<Route>>({
    queryKey: [path, input],
    queryFn: () => fetchJson<Route>(path, input),
    enabled: input !== null,
    ...options,
  });
}
