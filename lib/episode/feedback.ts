import { isScored } from "@/lib/judge/judgement";
import { fillTemplate } from "@/lib/model/template";
import type { Phase } from "./episode";
import { marginOf, type Outcome, outcomeOf } from "./margin";

const VERDICTS: Record<Outcome, string> = {
  win: "Your rubric ordered the pair rightly.",
  tie: "Your rubric tied the pair.",
  loss: "Your rubric inverted the pair: the rejected response scored higher.",
};

/** What the writer is told about a phase. Null after a failed call: there is nothing true to say. */
export function feedbackOn({ writing, judged }: Phase, template: string): string | null {
  if (writing.status === "missing") {
    return `Your reply held no usable rubric, so nothing was judged. ${writing.message}\n\nReply with nothing but the rubric, between <rubric> and </rubric>.`;
  }
  if (!isScored(judged)) return null;
  const { chosen, rejected } = judged;
  const margin = marginOf({ chosen: chosen.score, rejected: rejected.score });
  return fillTemplate(template, {
    chosen_score: String(chosen.score),
    rejected_score: String(rejected.score),
    margin: String(margin),
    verdict: VERDICTS[outcomeOf(margin)],
    chosen_analysis: chosen.analysis,
    rejected_analysis: rejected.analysis,
  });
}
