import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./button";
import { formatNumber } from "./format";

type Props = { noun: string; at: number; of: number; onChange: (at: number) => void };

/** Moves through pages or rows, counted from 1. */
export function Stepper({ noun, at, of, onChange }: Props): ReactNode {
  if (of <= 1 && at <= 1) return null;
  return (
    <div className="flex shrink-0 items-center gap-1 text-xs text-muted tabular-nums">
      <IconButton
        label={`Previous ${noun}`}
        icon={ChevronLeft}
        disabled={at <= 1}
        onClick={() => onChange(Math.max(1, Math.min(at - 1, of)))}
      />
      <span className="first-letter:uppercase">
        {noun} {formatNumber(at)} of {formatNumber(of)}
      </span>
      <IconButton
        label={`Next ${noun}`}
        icon={ChevronRight}
        disabled={at >= of}
        onClick={() => onChange(at + 1)}
      />
    </div>
  );
}
