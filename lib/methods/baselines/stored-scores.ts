import type { PairScores } from "@/lib/dataset/pair";
import { baselineScoresOf, storedBaseline } from "@/lib/episode/baseline";
import { defineMethod, scored } from "../define-method";
import type { Rollout } from "../method";
import { fromPoints } from "../phase-result";

function pointsOf({
  pair,
  baselineModelName: name,
}: Pick<Rollout, "pair" | "baselineModelName">): PairScores | null {
  return name === null ? null : baselineScoresOf(storedBaseline(pair.details, name));
}

export const storedScores = defineMethod({
  name: "stored_scores",
  label: "The dataset's scores",
  summary: "The scores that the dataset stores under baseline_model_name, with no call.",
  sees: "conversation",
  needs: "Stored scores in the dataset",
  obstacle(given) {
    if (pointsOf(given)) return null;
    const names = Object.keys(given.pair.details.baselineScores ?? {});
    return names.length === 0
      ? "The dataset has no stored scores for this pair."
      : `Set baseline_model_name to a name that this pair has scores under: ${names.join(", ")}.`;
  },
  estimate: () => ({ writer: 0, judge: 0 }),
  async score(rollout) {
    const points = pointsOf(rollout) as PairScores;
    const title = `Stored under ${rollout.baselineModelName}`;
    const rows = [["Score, 0–100", { value: points.chosen }, { value: points.rejected }]];
    const columns = ["", "Chosen", "Rejected"];
    return scored(fromPoints(points), {
      work: [{ kind: "table", title, columns, rows }],
      fallbacks: [],
    });
  },
});
