import { transcriptOf } from "@/lib/dataset/transcript";
import { tidy } from "@/lib/episode/margin";
import { judgeResponse } from "@/lib/judge/judge-response";
import { checkAnswer } from "./answer-checks";
import type { Arena, Conversation, Tried } from "./arena";
import { askPolicy } from "./ask-policy";
import { reportOf } from "./report";
import type { Trial } from "./step";
import { blindRubric } from "./try-writer";

export type PolicyAttempt = { trial: Trial; rubric: string | null; analysis: string | null };

/** The policy answers, and the judge scores the answer with the current writer's rubric. */
export async function rewardPolicy(
  arena: Arena,
  conversation: Conversation,
): Promise<PolicyAttempt> {
  const { id, messages } = conversation;
  const [{ callId, text }, writing] = await Promise.all([
    askPolicy(arena, arena.prompts.policy, messages),
    blindRubric(arena, conversation),
  ]);
  const calls = [
    { label: "Answer", callId },
    { label: "Rubric", callId: writing.callId },
  ];
  const unscored = {
    id,
    conversationId: id,
    reward: null,
    calls,
    ...(text.ok && { answer: text.value, checks: checkAnswer(text.value, conversation) }),
  };
  if (!text.ok)
    return { trial: { ...unscored, problem: text.error }, rubric: null, analysis: null };
  if (writing.status !== "written") {
    const problem = `The writer gave no rubric. ${writing.message}`;
    return { trial: { ...unscored, problem }, rubric: null, analysis: null };
  }
  const { rubric } = writing;
  const shown = { messages, rubric, response: text.value };
  const judgement = await judgeResponse(arena.judge, shown, arena.options);
  const trial = { ...unscored, calls: [...calls, { label: "Judge", callId: judgement.callId }] };
  if (judgement.status === "failed") {
    return { trial: { ...trial, problem: judgement.message }, rubric, analysis: null };
  }
  const reward = tidy(judgement.score / 100);
  return { trial: { ...trial, reward }, rubric, analysis: judgement.analysis };
}

export async function tryPolicy(arena: Arena, conversation: Conversation): Promise<Tried> {
  const { trial, rubric, analysis } = await rewardPolicy(arena, conversation);
  if (trial.reward === null) return { trials: [trial], report: null };
  const report = reportOf({
    Conversation: transcriptOf(conversation.messages),
    Rubric: rubric ?? "",
    [`Answer, scored ${tidy(trial.reward * 100)}`]: trial.answer ?? "",
    "The judge on the answer": analysis ?? "",
  });
  return { trials: [trial], report };
}
