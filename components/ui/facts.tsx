import type { ReactNode } from "react";

/** Named values in a grid. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-x-6 gap-y-2 empty:hidden md:grid-cols-3">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="min-w-0">
              <dt className="text-xs text-muted">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
