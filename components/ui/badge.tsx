import { clsx } from "clsx";
import type { ReactNode } from "react";

export const TONES = {
  neutral: "bg-line/60 text-muted",
  accent: "bg-accent-soft text-accent",
  chosen: "bg-chosen-soft text-chosen",
  rejected: "bg-rejected-soft text-rejected",
  good: "bg-good-soft text-good",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
};

export type Tone = keyof typeof TONES;

type Props = { tone?: Tone; title?: string; children: ReactNode };

export function Badge({ tone = "neutral", title, children }: Props): ReactNode {
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex shrink-0 items-center gap-1 rounded px-1.5 py-0.5 text-xs font-medium whitespace-nowrap",
        TONES[tone],
      )}
    >
      {children}
    </span>
  );
}
