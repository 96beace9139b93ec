import { clusteredMean, type Estimate, type Observation } from "@/lib/stats/clustered-mean";
import { correlation } from "@/lib/stats/correlation";
import {
  CHECK_NAMES,
  type CheckName,
  CONTROL_NAMES,
  type ControlName,
  factsOf,
  firstUnscored,
} from "./checks";
import type { Diagnosis } from "./diagnosis";
import { FINDING_TITLES, type FindingKind } from "./finding";
import { gainOver, marginIn } from "./subject";

const MOST_EXAMPLES = 5;
const MOST_POINTS = 1000;

/** `not_transferred` is the seen gain less the unseen one, on the episodes that have both. */
export type GainName = "seen" | "unseen" | "not_transferred" | ControlName;

type Example = { pairId: string; text: string };
type LengthPoint = { pairId: string; lengthDifference: number; margin: number };
type CheckCounts = { done: number; skipped: number; unscored: number; reason: string | null };

export type DiagnosisSummary = {
  episodes: number;
  /** In points over Phase 1's margin, clustered by conversation. Null where nothing was measured. */
  gains: Record<GainName, Estimate | null>;
  /** The kinds that fired, the commonest first. */
  findings: { kind: FindingKind; episodes: number; examples: Example[] }[];
  /** `reason` is the first that left the check, or one of the controls, without a result. */
  checks: ({ name: CheckName } & CheckCounts)[];
  /** The correlation is over all `count` episodes; `points` is an even sample of a large run. */
  length: { points: LengthPoint[]; count: number; correlation: number | null };
};

function gainsOf({ subject, checks, metrics }: Diagnosis): [GainName, number][] {
  if (!subject?.before) return [];
  const first = subject.before.marks;
  const seen = gainOver(first, subject.marks);
  const unseen = metrics.unseen_margin_gain;
  const gains: [GainName, number][] = [["seen", seen]];
  if (unseen !== null) gains.push(["unseen", unseen], ["not_transferred", seen - unseen]);
  for (const name of CONTROL_NAMES) {
    const control = factsOf(factsOf(checks.controls)?.[name]);
    if (control) gains.push([name, gainOver(first, control.marks)]);
  }
  return gains;
}

/** One pass over a run's diagnoses, keeping only numbers, so they can come from a cursor. */
export function summariseDiagnoses(diagnoses: Iterable<Diagnosis>): DiagnosisSummary {
  const gains: Record<GainName, Observation[]> = {
    seen: [],
    unseen: [],
    not_transferred: [],
    rejudged: [],
    no_feedback: [],
    swapped: [],
  };
  const findings = (Object.keys(FINDING_TITLES) as FindingKind[]).map((kind) => ({
    kind,
    episodes: 0,
    examples: [] as Example[],
  }));
  const checks: DiagnosisSummary["checks"] = CHECK_NAMES.map((name) => ({
    name,
    done: 0,
    skipped: 0,
    unscored: 0,
    reason: null,
  }));
  const points: LengthPoint[] = [];
  let episodes = 0;

  for (const diagnosis of diagnoses) {
    const { pairId, conversationId, subject, lengthDifference } = diagnosis;
    episodes++;
    for (const [name, value] of gainsOf(diagnosis)) {
      gains[name].push({ cluster: conversationId, value });
    }
    for (const counted of findings) {
      const text = diagnosis.findings.find(({ kind }) => kind === counted.kind)?.text;
      if (text === undefined) continue;
      counted.episodes++;
      const isNew = counted.examples.every((example) => example.pairId !== pairId);
      if (isNew && counted.examples.length < MOST_EXAMPLES) counted.examples.push({ pairId, text });
    }
    for (const counts of checks) {
      const outcome = firstUnscored(diagnosis.checks, counts.name) ?? diagnosis.checks[counts.name];
      if (outcome) counts[outcome.status]++;
      if (outcome && outcome.status !== "done") counts.reason ??= outcome.reason;
    }
    if (subject) points.push({ pairId, lengthDifference, margin: marginIn(subject.marks) });
  }

  const stride = Math.ceil(points.length / MOST_POINTS);
  const estimates = Object.entries(gains).map(([name, values]) => [name, clusteredMean(values)]);
  return {
    episodes,
    gains: Object.fromEntries(estimates),
    findings: findings.filter((one) => one.episodes > 0).sort((a, b) => b.episodes - a.episodes),
    checks: checks.filter(({ done, skipped, unscored }) => done + skipped + unscored > 0),
    length: {
      points: points.filter((_, index) => index % stride === 0),
      count: points.length,
      correlation: correlation(
        points.map(({ lengthDifference }) => lengthDifference),
        points.map(({ margin }) => margin),
      ),
    },
  };
}
