import type { ReactNode } from "react";
import { formatCount, formatNumber } from "@/components/ui/format";
import type { DrawnLine } from "./curves-view";
import { formatMetric } from "./format-metric";

export function ChartLegend({ lines }: { lines: DrawnLine[] }): ReactNode {
  return (
    <div className="flex flex-col gap-1 text-xs">
      <ul aria-label="Lines" className="flex flex-col gap-1">
        {lines.map(({ label, colour, dashes, mean, points, window }) => (
          <li key={label} className="flex items-baseline gap-2">
            <svg aria-hidden width="26" height="8" className="shrink-0">
              <path d="M0 4H26" stroke={colour} strokeWidth="2" strokeDasharray={dashes} />
            </svg>
            <span className="wrap-anywhere">
              <span className="font-medium">{label}</span>{" "}
              <span className="text-muted tabular-nums">
                mean {formatMetric(mean)} over {formatCount(points, "point")}
                {window > 1 && `; the line is the mean of the last ${formatNumber(window)}`}
              </span>
            </span>
          </li>
        ))}
      </ul>
      <p className="text-muted">Drag across the chart to zoom, and click a point to open it.</p>
    </div>
  );
}
