import { useSyncExternalStore } from "react";
import { readTabDraft } from "@/components/data/use-tab-draft";

/** The tab's record of the playground's query: its pair and its filters. */
export const LAST_PLACE = "playground-place";

// It is only followed from another screen, and moving there renders the header again.
const neverNotified = (): (() => void) => () => {};

/** Leads back to the pair that was open. */
export function usePlaygroundHref(): string {
  const query = useSyncExternalStore(
    neverNotified,
    () => readTabDraft(LAST_PLACE),
    () => null,
  );
  return query ? `/?${query}` : "/";
}
