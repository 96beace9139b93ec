import type { Result } from "@/lib/result";
import { judgeBeside, type ModelChoice, type Role } from "@/lib/settings/model-choice";

/** Another model on the judge's endpoint, or with no name the writer's model. Never another URL. */
export function secondJudgeChoice(
  { writer, judge }: Record<Role, ModelChoice>,
  model: string,
): Result<ModelChoice> {
  const choice = model ? { ...judge, model } : judgeBeside(writer, {});
  if (choice.baseUrl !== judge.baseUrl || choice.model !== judge.model) {
    return { ok: true, value: choice };
  }
  const who = model ? "That" : "The writer";
  return { ok: false, error: `${who} is the judge's own model. Name another one.` };
}
