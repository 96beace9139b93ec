import type { ReactNode } from "react";

type Props = { title: ReactNode; lead?: ReactNode; actions?: ReactNode; children: ReactNode };

/** The frame of every screen but the playground. */
export function Page({ title, lead, actions, children }: Props): ReactNode {
  return (
    <main id="main" className="mx-auto flex max-w-7xl flex-col gap-4 p-3 pb-12 sm:p-6">
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0">
          <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {lead && <div className="mt-0.5 max-w-3xl text-muted">{lead}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </main>
  );
}
