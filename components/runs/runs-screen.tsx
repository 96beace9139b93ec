"use client";

import { Plus } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { GET } from "@/app/internal/runs/route";
import { useRoute } from "@/components/data/use-route";
import { useUrlParams } from "@/components/data/use-url-params";
import { buttonClass } from "@/components/ui/button";
import {
  formatInterval,
  formatNumber,
  formatPercent,
  formatSigned,
  formatTime,
} from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { Progress } from "@/components/ui/progress";
import { Empty, Loaded } from "@/components/ui/states";
import { Table } from "@/components/ui/table";
import { plannedRollouts, type Run } from "@/lib/run/run";
import { runMarks } from "@/lib/run/run-marks";
import { pollInterval, RUNS_PATH, useMethods } from "./run-data";
import { pairsInWords, SightBadge, StatusBadge } from "./run-words";

const COLUMNS = ["Method", "Accuracy", "Pairs", "Status", "Rollouts", "Reward", "Calls", "Started"];

function Row({ run, label }: { run: Run; label: string }): ReactNode {
  const { summary, status, models } = run;
  const planned = plannedRollouts(run);
  return (
    <tr className="align-top whitespace-nowrap">
      <th scope="row" className="max-sm:max-w-52 max-sm:min-w-48 max-sm:whitespace-normal">
        <Link href={`/runs/${run.id}`} prefetch={false} className="link mr-2 font-medium">
          {label}
        </Link>
        <SightBadge sees={run.sees} />
        <div className="max-w-96 truncate text-xs text-muted">
          {[...runMarks(run), [...new Set(Object.values(models))].join(", judged by ")]
            .filter(Boolean)
            .join(" · ")}
        </div>
      </th>
      <td>
        <span className="font-medium">{formatPercent(summary.accuracy?.mean)}</span>
        <div className="text-xs text-muted">{formatInterval(summary.accuracy, formatPercent)}</div>
      </td>
      <td className="max-w-64 truncate">{pairsInWords(run)}</td>
      <td>
        <StatusBadge run={run} />
      </td>
      <td>
        {formatNumber(summary.rollouts)}
        {status !== "finished" && planned !== null && ` of ${formatNumber(planned)}`}
        {status === "running" && (
          <Progress label={`${label} progress`} done={summary.rollouts} total={planned ?? 0} />
        )}
        {summary.unscored > 0 && (
          <div className="text-xs text-bad">{formatNumber(summary.unscored)} unscored</div>
        )}
      </td>
      <td>{formatSigned(summary.reward?.mean, 3)}</td>
      <td>
        {formatNumber(summary.needed.calls)}
        {run.spent.calls !== summary.needed.calls && (
          <div className="text-xs text-muted">
            {run.spent.calls === 0 ? "all reused" : `${formatNumber(run.spent.calls)} spent`}
          </div>
        )}
      </td>
      <td className="text-muted">{formatTime(run.createdAt)}</td>
    </tr>
  );
}

export function RunsScreen(): ReactNode {
  const methods = useMethods().data;
  const started = useUrlParams().get("started");
  const runs = useRoute<typeof GET>(
    RUNS_PATH,
    {},
    // Slowly when nothing runs, to notice a run that the command line starts.
    { refetchInterval: ({ state }) => state.data?.map(pollInterval).findLast(Boolean) || 5000 },
  );
  const labelOf = ({ spec }: Run): string =>
    methods?.find(({ name }) => name === spec.method)?.label ?? spec.method;
  return (
    <Page
      title="Runs"
      lead="A run scores many pairs with one method. Those of the command line appear here too."
      actions={
        <>
          <Link
            href={started ? `/compare?${new URLSearchParams({ runs: started })}` : "/compare"}
            prefetch={false}
            className={buttonClass()}
          >
            {started ? "Compare the new runs" : "Compare runs"}
          </Link>
          <Link href="/runs/new" className={buttonClass("primary")}>
            <Plus aria-hidden className="size-3.5" />
            New run
          </Link>
        </>
      }
    >
      <Loaded query={runs}>
        {(list) =>
          list.length === 0 ? (
            <Empty title="No runs yet">
              One episode is an anecdote. Start a run to see how a method does on a whole split.
            </Empty>
          ) : (
            <Table boxed label="Runs" columns={COLUMNS}>
              {list.map((run) => (
                <Row key={run.id} run={run} label={labelOf(run)} />
              ))}
            </Table>
          )
        }
      </Loaded>
    </Page>
  );
}
