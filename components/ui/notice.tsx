import { clsx } from "clsx";
import type { ReactNode } from "react";
import { TONES } from "./badge";

type Props = {
  tone?: "neutral" | "good" | "warn" | "bad";
  onRetry?: () => void;
  className?: string;
  children: ReactNode;
};

/** A message in place. A failure names its cause, and offers a retry where one can help. */
export function Notice({ tone = "neutral", onRetry, className, children }: Props): ReactNode {
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("rounded-md px-2.5 py-1.5 text-xs/5 wrap-anywhere", TONES[tone], className)}
    >
      {children}
      {onRetry && (
        <button type="button" onClick={onRetry} className="ml-2 font-semibold underline">
          Retry
        </button>
      )}
    </div>
  );
}
