import { clsx } from "clsx";
import type { ReactNode } from "react";

/** Text exactly as it is, such as a prompt or a raw reply. */
export function Verbatim({
  boxed = false,
  children,
}: {
  boxed?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <pre
      className={clsx(
        "font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere",
        boxed && "rounded-md bg-sunken p-2.5",
      )}
    >
      {children}
    </pre>
  );
}
