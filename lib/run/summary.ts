import { tidy } from "@/lib/episode/margin";
import { clusteredMean, type Estimate } from "@/lib/stats/clustered-mean";
import { clusteredProportion } from "@/lib/stats/clustered-proportion";
import { mean } from "@/lib/stats/mean";
import type { PairObservation } from "@/lib/stats/paired-difference";
import type { Cost } from "./cost";
import type { RolloutRow } from "./rollout";

export type RunSummary = {
  rollouts: number;
  pairs: number;
  conversations: number;
  wins: number;
  ties: number;
  /** Includes `rubricMissing`. */
  losses: number;
  rubricMissing: number;
  unscored: number;
  accuracy: Estimate | null;
  reward: Estimate | null;
  margin: Estimate | null;
  /** Each metric's mean over the rollouts that have it. */
  metrics: Record<string, number | null>;
  /** The distinct calls behind its rollouts, whether it made or reused them. */
  needed: Cost;
  /** The part of `needed` that only checks read. A merged run lacks it, and so may an older one. */
  checks?: Cost;
};

/** Whether a diagnosis or a baseline judged afresh went with the method. */
export function wasChecked({ metrics }: RunSummary): boolean {
  return "unseen_margin_gain" in metrics || "fresh_baseline_margin" in metrics;
}

type Measure = (row: RolloutRow) => number | null | undefined;

export const isWin: Measure = ({ outcome }) => Number(outcome === "win");

/** One value per rollout that has one. Unscored rollouts stay out of every figure. */
export function observe(rows: RolloutRow[], measure: Measure): PairObservation[] {
  return rows.flatMap((row) => {
    const value = row.status === "unscored" ? null : measure(row);
    return typeof value === "number"
      ? [{ pairId: row.pairId, cluster: row.conversationId, value }]
      : [];
  });
}

function metricMeans(rows: RolloutRow[]): RunSummary["metrics"] {
  const values = new Map<string, number[]>();
  for (const { metrics, status } of rows) {
    for (const [name, value] of Object.entries(metrics)) {
      if (!values.has(name)) values.set(name, []);
      if (value !== null && status !== "unscored") values.get(name)?.push(value);
    }
  }
  const means = [...values].map(([name, each]) => {
    const average = mean(each);
    return [name, average === null ? null : tidy(average)];
  });
  return Object.fromEntries(means);
}

export function summarise(rows: RolloutRow[], needed: Cost): RunSummary {
  const count = (test: (row: RolloutRow) => boolean): number => rows.filter(test).length;
  return {
    rollouts: rows.length,
    pairs: new Set(rows.map((row) => row.pairId)).size,
    conversations: new Set(rows.map((row) => row.conversationId)).size,
    wins: count((row) => row.outcome === "win"),
    ties: count((row) => row.outcome === "tie"),
    losses: count((row) => row.outcome === "loss"),
    rubricMissing: count((row) => row.status === "rubric_missing"),
    unscored: count((row) => row.status === "unscored"),
    accuracy: clusteredProportion(observe(rows, isWin)),
    reward: clusteredMean(observe(rows, (row) => row.reward)),
    margin: clusteredMean(observe(rows, (row) => row.margin)),
    metrics: metricMeans(rows),
    needed,
  };
}
