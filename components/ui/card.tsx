import { clsx } from "clsx";
import { type ReactNode, useId } from "react";

type Props = {
  title: ReactNode;
  /** At the right of the title. */
  actions?: ReactNode;
  /** Leaves the body unpadded, for a table or a layout of its own. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
};

/** A titled region. Tests and screen readers find it by its title. */
export function Card({ title, actions, flush = false, className, children }: Props): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      className={clsx("flex min-w-0 flex-col rounded-lg border bg-surface", className)}
    >
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 border-b px-3 py-1.5 sm:py-0.5">
        <h2 id={id} className="flex items-center gap-2 font-semibold">
          {title}
        </h2>
        {actions && <div className="ml-auto flex flex-wrap items-center gap-1.5">{actions}</div>}
      </div>
      {flush ? children : <div className="flex flex-col gap-3 p-3">{children}</div>}
    </section>
  );
}
