import type { UseQueryResult } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "./notice";

export function Loading({ children = "Loading…" }: { children?: ReactNode }): ReactNode {
  return (
    <p role="status" className="flex items-center justify-center gap-2 p-6 text-muted">
      <LoaderCircle aria-hidden className="size-4 shrink-0 animate-spin" />
      {children}
    </p>
  );
}

/** Says what is missing, and what to do next. */
export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1.5 p-6 text-center text-muted">
      <p className="font-medium text-ink">{title}</p>
      {children}
    </div>
  );
}

type LoadedProps<T> = { query: UseQueryResult<T>; children: (data: T) => ReactNode };

/** A query's loading and failed states. What has loaded stays on screen through a failed refresh. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <Notice tone="bad" className="m-3" onRetry={() => void query.refetch()}>
      {query.error.message}
    </Notice>
  );
}
