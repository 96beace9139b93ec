import type { Evolution } from "./evolution";

export function curveIdOf(evolutionId: string): string {
  return `evolution-${evolutionId}`;
}

export function compareHref({ runs }: Pick<Evolution, "runs">): string {
  return `/compare?runs=${runs.map(({ runId }) => runId).join(",")}`;
}
