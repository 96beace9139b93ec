import type { ReactNode } from "react";
import { formatPercent } from "@/components/ui/format";

type Props = { share: number | null | undefined; interval?: [number, number] | null };

/** Two table cells: a share, and its 95% interval where there is one. */
export function ShareCells({ share, interval }: Props): ReactNode {
  return (
    <>
      <td className="font-medium">{formatPercent(share)}</td>
      <td className="whitespace-nowrap text-muted">
        {interval ? interval.map(formatPercent).join(" to ") : "–"}
      </td>
    </>
  );
}
