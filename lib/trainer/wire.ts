// Between the core's values and the API's, whose shape must outlive changes to the core.
import type { Phase } from "@/lib/episode/episode";
import type { Cause } from "@/lib/episode/score-episode";
import type { Judgement } from "@/lib/judge/judgement";
import type { Reply } from "@/lib/model/chat-model";
import { readRubric } from "@/lib/rubric/read-rubric";
import type { Writing } from "@/lib/rubric/write-rubric";
import type { CauseAnswer, JudgementAnswer, PhaseAnswer } from "./answers";
import type { WriterReply } from "./requests";

function finishOf({ finish_reason }: WriterReply): Reply["finish"] {
  if (finish_reason === "length") return "length";
  return finish_reason === "content_filter" ? "refusal" : "stop";
}

export function writingFrom(given: WriterReply): Writing {
  const turn = { reply: given.content ?? "", callId: null, reused: false };
  const read = readRubric({ text: turn.reply, finish: finishOf(given) });
  return read.ok
    ? { ...turn, status: "written", rubric: read.value }
    : { ...turn, status: "missing", message: read.error };
}

function judgementAnswer(judgement: Judgement): JudgementAnswer {
  const scored = judgement.status === "scored" ? judgement : null;
  return {
    score: scored?.score ?? null,
    source: scored?.source ?? null,
    analysis: scored?.analysis ?? null,
    call_id: judgement.callId,
  };
}

export function phaseAnswer({ writing, judged }: Phase): PhaseAnswer {
  return {
    rubric: writing.status === "written" ? writing.rubric : null,
    chosen: judged && judgementAnswer(judged.chosen),
    rejected: judged && judgementAnswer(judged.rejected),
  };
}

export function causeAnswer({ kind, message, callId }: Cause): CauseAnswer {
  return { kind, message, call_id: callId };
}
