import { hashOf } from "@/lib/hash";
import type { RunHeading } from "@/lib/run/run";
import { judgeKeyOf } from "@/lib/settings/judge-key";
import { MOST_RUNS } from "./query";

/** Runs compare best on the very same pairs, and failing that on the same split. */
const LIKENESSES: ((run: RunHeading) => string)[] = [
  // With no `-n`, a hard_only run's key names the pairs that it chose among.
  ({ selection, spec }) => JSON.stringify([selection?.key, spec.shard, spec.hardOnly]),
  ({ spec }) => JSON.stringify([spec.dataset.id, spec.split, spec.hardOnly]),
];

/** A run that repeats an earlier one's setup stands in for it. */
function latestOfEachSetup(runs: RunHeading[]): RunHeading[] {
  const latest = new Map<string, RunHeading>();
  for (const run of runs) {
    const { method, options, settings } = run.spec;
    const judge = run.models.judge && [run.models.judge, judgeKeyOf(settings)];
    const { prompts, writerStyle = "default" } = settings;
    const writer = run.models.writer && [run.models.writer, settings.writer, prompts, writerStyle];
    const setup = hashOf([method, options, judge, writer]);
    if (!latest.has(setup)) latest.set(setup, run);
  }
  return [...latest.values()];
}

/** The latest run that has company, with that company. The user's own runs come before recordings. */
export function defaultRuns(runs: RunHeading[]): string[] {
  const isRecorded = ({ origin }: RunHeading): number => Number(origin.kind === "recording");
  const sorted = runs
    .filter(({ selection }) => selection && selection.pairs > 0)
    .toSorted((a, b) => isRecorded(a) - isRecorded(b) || b.createdAt - a.createdAt);
  // Recordings from different commands repeat each other's baselines, so one of them is enough.
  const command = sorted.find(isRecorded)?.origin.note;
  const ordered = sorted.filter((run) => !isRecorded(run) || run.origin.note === command);
  const own = ordered.filter((run) => !isRecorded(run));
  for (const anchor of ordered) {
    for (const pool of isRecorded(anchor) ? [ordered] : [own, ordered]) {
      for (const likeness of LIKENESSES) {
        const wanted = likeness(anchor);
        const group = latestOfEachSetup(pool.filter((run) => likeness(run) === wanted));
        if (group.length > 1) return group.slice(0, MOST_RUNS).map(({ id }) => id);
      }
    }
  }
  return ordered.slice(0, 1).map(({ id }) => id);
}
