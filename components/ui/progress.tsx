import type { ReactNode } from "react";

export function Progress({
  label,
  done,
  total,
}: {
  label: string;
  done: number;
  total: number;
}): ReactNode {
  const percent = total > 0 ? Math.min(100, (100 * done) / total) : 0;
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.round(percent)}
      className="h-1.5 w-full overflow-hidden rounded-full bg-line"
    >
      <div className="h-full bg-accent transition-[width]" style={{ width: `${percent}%` }} />
    </div>
  );
}
