import { formatNumber } from "@/components/ui/format";

/** A learning rate of 0.000005 must not read as 0. */
export function formatMetric(value: number | null | undefined, decimals = 6): string {
  const size = Math.abs(value ?? 0);
  if (!value || (size >= 1e-3 && size < 1e9))
    return formatNumber(value, size >= 1000 ? 1 : decimals);
  return Number(value.toPrecision(3)).toExponential().replaceAll("-", "−");
}
