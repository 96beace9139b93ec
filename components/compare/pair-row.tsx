import Link from "next/link";
import type { ReactNode } from "react";
import { CallLink } from "@/components/calls/call-link";
import { useSettings } from "@/components/data/use-settings";
import { OutcomeBadge } from "@/components/episode/side";
import { useOpenInPlayground } from "@/components/runs/run-data";
import { Badge } from "@/components/ui/badge";
import { formatSigned } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { Standing } from "@/lib/compare/standing";
import type { ListedPair, ListedShowing } from "@/lib/compare/stored-pairs";

function ShowingBadge({ outcome, scored, wins, cause }: ListedShowing): ReactNode {
  if (outcome === null) return <Badge title={cause ?? undefined}>Unscored</Badge>;
  if (scored === 1) return <OutcomeBadge outcome={outcome} />;
  const short = wins === 0 ? "bad" : "warn";
  return <Badge tone={wins === scored ? "good" : short}>{`Won ${wins} of ${scored}`}</Badge>;
}

type CellProps = { run: Standing; pair: ListedPair; showing: ListedShowing | null };

function ShowingCell({ run, pair, showing }: CellProps): ReactNode {
  const opening = useOpenInPlayground();
  // Opening a rollout adds to the pair's history, which a read-only demo refuses.
  const readOnly = useSettings().data?.readOnly;
  if (!showing) return <td className="text-muted">Not in this run</td>;
  const { position, rollout } = showing;
  return (
    <td className="w-44 whitespace-nowrap">
      <div className="flex items-center gap-2">
        <ShowingBadge {...showing} />
        <CallLink evidence={showing.calls}>{formatSigned(showing.margin)}</CallLink>
      </div>
      {readOnly && (
        <Link
          href={`/runs/${encodeURIComponent(run.id)}?${new URLSearchParams({ pair: pair.pairId, rollout: `${rollout}` })}`}
          prefetch={false}
          className="link text-xs"
        >
          Show its work
        </Link>
      )}
      {pair.text && !readOnly && (
        <button
          type="button"
          className="link text-xs"
          onClick={() => opening.mutate({ id: run.id, position, rollout })}
        >
          Open in the playground
        </button>
      )}
      {opening.error && (
        <Notice tone="bad" className="whitespace-normal">
          {opening.error.message}
        </Notice>
      )}
    </td>
  );
}

/** `runs` are the run and, unless that is the reference, the reference. */
export function PairRow({ pair, runs }: { pair: ListedPair; runs: Standing[] }): ReactNode {
  const { text, own, reference } = pair;
  return (
    <tr className="align-top">
      <th scope="row" className="min-w-56 wrap-anywhere">
        {text ? (
          <>
            <span className="line-clamp-1">{text.prompt}</span>
            <span className="line-clamp-1 text-xs text-muted">
              <span className="font-medium text-chosen">Chosen</span> {text.chosen}
            </span>
            <span className="line-clamp-1 text-xs text-muted">
              <span className="font-medium text-rejected">Rejected</span> {text.rejected}
            </span>
          </>
        ) : (
          <span className="text-muted">Pair {own.position} of a dataset that is not here</span>
        )}
      </th>
      {runs.map((run, index) => (
        <ShowingCell key={run.id} run={run} pair={pair} showing={index === 0 ? own : reference} />
      ))}
    </tr>
  );
}
