import type { ReactNode } from "react";
import { SaveLink } from "./save-link";

/** Saves the pair's current episode, with its prompts and raw replies, as one HTML file. */
export function SaveEpisodeLink({ pairId }: { pairId: string }): ReactNode {
  const href = `/internal/share/episode?${new URLSearchParams({ pair: pairId })}`;
  return <SaveLink href={href} variant="quiet" />;
}
