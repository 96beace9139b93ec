import { clsx } from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { formatTime } from "@/components/ui/format";
import { StateBadge } from "./labels";
import type { ListedEvolution } from "./use-evolutions";

export function titleOf(alternate: number | null, datasetName: string): string {
  return `${alternate === null ? "Writer" : "Writer and policy"} on ${datasetName}`;
}

type Props = { evolutions: ListedEvolution[]; current: string };

export function EvolutionList({ evolutions, current }: Props): ReactNode {
  return (
    <nav
      aria-label="Evolutions"
      className="flex max-h-48 flex-col overflow-y-auto rounded-lg border bg-surface p-1 lg:max-h-[80dvh]"
    >
      {evolutions.map(({ id, alternate, datasetName, createdAt, recordedWith, status }) => (
        <Link
          key={id}
          href={`/evolve?evolution=${id}`}
          prefetch={false}
          aria-current={id === current || undefined}
          className={clsx(
            "flex flex-col gap-0.5 rounded-md p-2 -outline-offset-2",
            id === current ? "bg-accent-soft" : "hover:bg-sunken",
          )}
        >
          <span className="truncate font-medium">{titleOf(alternate, datasetName)}</span>
          <span className="flex items-center justify-between gap-1 text-xs text-muted">
            <span className="truncate">
              {recordedWith ? "Recorded example" : formatTime(createdAt)}
            </span>
            <StateBadge state={status} />
          </span>
        </Link>
      ))}
    </nav>
  );
}
