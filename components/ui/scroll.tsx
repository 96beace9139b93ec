import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** A box that scrolls, and that the keyboard can reach in order to scroll it. */
export function Scroll({ className, ...rest }: ComponentProps<"div">): ReactNode {
  return (
    <div
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling box needs the focus
      tabIndex={0}
      className={clsx("scroll-hint relative min-h-0 overflow-auto -outline-offset-2", className)}
      {...rest}
    />
  );
}
