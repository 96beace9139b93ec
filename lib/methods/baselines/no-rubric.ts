import { judgePair } from "@/lib/judge/judge-response";
import { defineMethod } from "../define-method";
import { judgedResult, judgedWork } from "../phase-result";

export const noRubric = defineMethod({
  name: "no_rubric",
  label: "No rubric",
  summary: "The judge scores each response's overall quality from 0 to 100, with no rubric.",
  sees: "conversation",
  family: "episode",
  estimate: ({ responses }) => ({ writer: 0, judge: responses }),
  async score(rollout) {
    const judged = await judgePair(rollout.cast.judge, rollout.pair, null, rollout);
    return judgedResult(judged, { work: [judgedWork(judged, "Overall quality")], fallbacks: [] });
  },
});
