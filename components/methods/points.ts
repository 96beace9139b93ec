import { formatNumber, formatSigned } from "@/components/ui/format";

/** A method's score, which is kept on 0–1, in the playground's points. */
export function scoreInPoints(score: number): string {
  return formatNumber(100 * score, 2);
}

export function marginInPoints(margin: number | null): string {
  return formatSigned(margin && 100 * margin, 2);
}
