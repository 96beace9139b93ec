import type { Turn } from "@/lib/dataset/pair";
import { hashOf } from "@/lib/hash";
import { fillTemplate } from "@/lib/model/template";
import { sum } from "@/lib/stats/mean";
import type { Random } from "@/lib/stats/seeded-random";
import type { Arena, Conversation } from "./arena";
import { askPolicy } from "./ask-policy";
import type { Plan } from "./plan";
import { PROVIDERS, type Provider } from "./plan-choices";
import { GUESS_QUESTION_PROMPT, RUBRIC_HINT } from "./prompts";
import type { AssumedPair } from "./step";
import { blindRubric } from "./try-writer";

/** Temporal contrast drops out of the draw where the buffer holds no older answer. */
export function drawProvider(
  { pairs, mix }: Pick<Plan, "pairs" | "mix">,
  canReplay: boolean,
  random: Random,
): Provider | undefined {
  const weights = PROVIDERS.map((provider, index) => {
    if (provider === "replay_buffer" && !canReplay) return 0;
    return pairs === "combined" ? (mix[index] as number) : Number(provider === pairs);
  });
  const point = random() * sum(weights);
  return PROVIDERS.find((_, index) => point < sum(weights.slice(0, index + 1)));
}

async function answerTo(arena: Arena, system: string, messages: Turn[]): Promise<string | null> {
  const answer = await askPolicy(arena, system, messages);
  return answer.status === "answered" ? answer.text : null;
}

async function answerToGuessedQuestion(arena: Arena, answer: string): Promise<string | null> {
  const content = fillTemplate(GUESS_QUESTION_PROMPT, { answer });
  const question = await answerTo(arena, "", [{ role: "user", content }]);
  return question && answerTo(arena, arena.prompts.policy, [{ role: "user", content: question }]);
}

async function answerWithRubric(arena: Arena, conversation: Conversation): Promise<string | null> {
  // A rubric of its own: the one that the answer was written to would be sure to prefer it.
  const options = { ...arena.options, draw: `${arena.options.draw}/hint` };
  const writing = await blindRubric({ ...arena, options }, conversation);
  if (writing.status !== "written") return null;
  const hint = fillTemplate(RUBRIC_HINT, { rubric: writing.rubric });
  return answerTo(arena, `${arena.prompts.policy}\n\n${hint}`, conversation.messages);
}

/** A pair from one of EvoLM's providers. Null when a call failed or both sides came out alike. */
export async function assumePair(
  arena: Arena,
  conversation: Conversation,
  provider: Provider,
  olderAnswer: string | undefined,
): Promise<AssumedPair | null> {
  const { messages } = conversation;
  const plain = await answerTo(arena, arena.prompts.policy, messages);
  if (!plain) return null;
  const sides = {
    replay_buffer: async () => [plain, olderAnswer],
    inferred_question: async () => [plain, await answerToGuessedQuestion(arena, plain)],
    rubric: async () => [await answerWithRubric(arena, conversation), plain],
  };
  const [chosen, rejected] = await sides[provider]();
  if (!chosen || !rejected || chosen === rejected) return null;
  return { id: hashOf([conversation.id, chosen, rejected]), messages, chosen, rejected, provider };
}
