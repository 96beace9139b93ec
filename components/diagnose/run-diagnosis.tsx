import Link from "next/link";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { formatCount, formatNumber, formatPercent } from "@/components/ui/format";
import { lazyPart } from "@/components/ui/lazy-part";
import { Notice } from "@/components/ui/notice";
import { Empty, Loading } from "@/components/ui/states";
import { FINDING_TITLES } from "@/lib/diagnose/finding";
import type { DiagnosisSummary } from "@/lib/diagnose/summary";
import { CHECK_WORDS } from "./check-words";
import { RunGains } from "./run-gains";

const LengthChart = lazyPart(
  () => import("./length-chart").then((m) => m.LengthChart),
  <Loading />,
);

type Props = {
  summary: DiagnosisSummary;
  /** Where a pair's episode in this run can be read. */
  hrefOf: (pairId: string) => string;
};

function FindingCounts({ summary: { findings, episodes }, hrefOf }: Props): ReactNode {
  if (findings.length === 0) return <p className="p-3 text-muted">No check raised a finding.</p>;
  return findings.map(({ kind, episodes: count, examples }) => (
    <details key={kind} className="border-b px-3 py-1.5 last:border-0">
      <summary className="marker:text-muted">
        {FINDING_TITLES[kind]}
        <span className="float-right text-muted tabular-nums">
          {formatNumber(count)} · {formatPercent(count / episodes)}
        </span>
      </summary>
      <ul className="flex flex-col gap-1 py-1.5 pl-3.5 text-xs wrap-anywhere">
        {examples.map(({ pairId, text }) => (
          <li key={pairId}>
            {text}{" "}
            <Link href={hrefOf(pairId)} prefetch={false} className="link">
              Open
            </Link>
          </li>
        ))}
      </ul>
    </details>
  ));
}

/** What the checks found over a whole run. */
export function RunDiagnosis({ summary, hrefOf }: Props): ReactNode {
  const { episodes, checks, length } = summary;
  if (episodes === 0) {
    return <Empty title="No episode has been diagnosed">Start a run with diagnosis on.</Empty>;
  }
  return (
    <div className="flex flex-col gap-4">
      <Card flush title="Did Phase 2 learn, or memorise?">
        <RunGains gains={summary.gains} />
      </Card>
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Card
          flush
          title="Findings"
          actions={
            <span className="text-xs text-muted">of {formatCount(episodes, "episode")}</span>
          }
        >
          <FindingCounts summary={summary} hrefOf={hrefOf} />
        </Card>
        <Card title="Margin against length">
          <p className="text-xs text-muted">
            {length.correlation === null
              ? "Too few different values for a correlation."
              : `Correlation ${formatNumber(length.correlation, 2)} over ${formatCount(length.count, "episode")}. A rising cloud suggests that length is rewarded; the padding probe tests it.`}
            {length.points.length < length.count &&
              ` ${formatNumber(length.points.length)} are drawn.`}
          </p>
          {length.count > 0 && <LengthChart points={length.points} hrefOf={hrefOf} />}
        </Card>
      </div>
      {checks
        .filter(({ reason }) => reason !== null)
        .map(({ name, done, skipped, unscored, reason }) => (
          <Notice key={name} tone={unscored > 0 ? "warn" : "neutral"}>
            {CHECK_WORDS[name].title}: {formatNumber(done)} done, {formatNumber(unscored)} unscored,{" "}
            {formatNumber(skipped)} not applicable. {reason}
          </Notice>
        ))}
    </div>
  );
}
