import type { ReactNode } from "react";
import { turnToPage } from "@/components/data/use-url-params";
import { Stepper } from "./stepper";

type Props = { page: number; pages: number; children: ReactNode };

/** A hint, and the way to a table's other pages, which count from 1. */
export function TableFooter({ page, pages, children }: Props): ReactNode {
  return (
    <div className="flex min-h-9 items-center justify-between gap-2 border-t px-3 py-1">
      <span className="text-xs text-muted">{children}</span>
      <Stepper noun="page" at={page} of={pages} onChange={turnToPage} />
    </div>
  );
}
