import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, GRID, TOOLTIP } from "@/components/ui/chart-style";
import { formatNumber } from "@/components/ui/format";
import type { PairFilter } from "@/lib/dataset/pair-filter";

type Mark = { tick: string; range: string; filter: Partial<PairFilter> };

type ChartProps = {
  title: string;
  marks: Mark[];
  /** Each series' colour. */
  series: Record<string, string>;
  onPick: (filter: Partial<PairFilter>) => void;
};

export function Histogram({ title, marks, series, onPick }: ChartProps): ReactNode {
  return (
    <BarChart
      responsive
      aria-label={title}
      data={marks}
      className="h-32 w-full"
      barGap={0}
      margin={{ top: 8, right: 4 }}
    >
      <CartesianGrid {...GRID} vertical={false} />
      <XAxis {...AXIS} dataKey="tick" height={20} interval="equidistantPreserveStart" />
      <YAxis
        {...AXIS}
        width="auto"
        allowDecimals={false}
        tickCount={3}
        interval={0}
        axisLine={false}
        tickFormatter={(count) => formatNumber(count)}
      />
      <Tooltip
        {...TOOLTIP}
        labelFormatter={(tick) => marks.find((mark) => mark.tick === tick)?.range}
      />
      {Object.entries(series).map(([name, colour]) => (
        <Bar
          key={name}
          dataKey={name}
          fill={colour}
          cursor="pointer"
          isAnimationActive={false}
          onClick={({ payload }) => onPick((payload as Mark).filter)}
        />
      ))}
    </BarChart>
  );
}
