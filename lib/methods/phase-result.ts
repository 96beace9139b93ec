import type { PairScores } from "@/lib/dataset/pair";
import type { Phase } from "@/lib/episode/episode";
import { scoresOf, tidy } from "@/lib/episode/margin";
import { judgeWriting } from "@/lib/episode/run-episode";
import {
  firstFailure,
  isExpected,
  type Judgement,
  type PairJudgement,
} from "@/lib/judge/judgement";
import { givenRubric } from "@/lib/rubric/write-rubric";
import { rubricMissing, scored, unscored } from "./define-method";
import type { Rollout } from "./method";
import type { Cell, Evidence, MethodResult, WorkStep } from "./method-result";

export function fromPoints({ chosen, rejected }: PairScores): PairScores {
  return { chosen: tidy(chosen / 100), rejected: tidy(rejected / 100) };
}

export function judgedWork(judged: PairJudgement, title: string): WorkStep {
  const cell = (judgement: Judgement): Cell => ({
    value: judgement.status === "scored" ? judgement.score : null,
    callId: judgement.callId,
  });
  const rows = [["Score, 0–100", cell(judged.chosen), cell(judged.rejected)]];
  return { kind: "table", title, columns: ["", "Chosen", "Rejected"], rows };
}

export function phaseWork({ writing, judged }: Phase, title: string): WorkStep[] {
  const text = writing.status === "written" ? writing.rubric : writing.message;
  const rubric: WorkStep = { kind: "text", title, text, callId: writing.callId };
  return judged ? [rubric, judgedWork(judged, `${title}, judged`)] : [rubric];
}

export function judgedResult(judged: PairJudgement, evidence: Evidence): MethodResult {
  const failure = firstFailure(judged);
  if (!failure) {
    const scores = fromPoints(scoresOf(judged) as PairScores);
    return scored(scores, { ...evidence, expectedScore: isExpected(judged) });
  }
  const { kind, message, callId } = failure;
  return unscored({ kind, message, callId }, evidence);
}

export function phaseResult(phase: Phase, { rule }: Rollout): MethodResult {
  const evidence = { work: phaseWork(phase, "Rubric"), fallbacks: [], phase };
  if (phase.judged) return judgedResult(phase.judged, evidence);
  if (phase.writing.status !== "failed") return rubricMissing(rule.parseFailureReward, evidence);
  const { kind, message, callId } = phase.writing;
  return unscored({ kind, message, callId }, evidence);
}

/** Judges the pair with a rubric that no model wrote, as the playground would. */
export async function scoreWithRubric(rubric: string, rollout: Rollout): Promise<MethodResult> {
  const { cast, pair } = rollout;
  return phaseResult(await judgeWriting(cast.judge, pair, givenRubric(rubric), rollout), rollout);
}
