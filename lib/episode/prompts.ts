import { BASELINE_PROMPT, JUDGE_PROMPT } from "@/lib/judge/prompts";
import { placeholdersIn } from "@/lib/model/template";
import { FEEDBACK_PROMPT, WRITER_PROMPT } from "@/lib/rubric/prompts";

export type Prompts = { writer: string; feedback: string; judge: string; baseline: string };

export const DEFAULT_PROMPTS: Prompts = {
  writer: WRITER_PROMPT,
  feedback: FEEDBACK_PROMPT,
  judge: JUDGE_PROMPT,
  baseline: BASELINE_PROMPT,
};

export function placeholdersFor(name: keyof Prompts): string[] {
  return placeholdersIn(DEFAULT_PROMPTS[name]);
}

/** Why an edited prompt cannot work, if it cannot. Feedback alone may leave things out. */
export function promptProblem(name: keyof Prompts, template: string): string | null {
  const known = placeholdersFor(name);
  const used = placeholdersIn(template);
  const unknown = used.find((placeholder) => !known.includes(placeholder));
  if (unknown) return `The ${name} prompt has {{${unknown}}}, but only knows ${known.join(", ")}.`;
  const missing = name !== "feedback" && known.find((placeholder) => !used.includes(placeholder));
  if (missing) return `The ${name} prompt needs {{${missing}}}.`;
  return template.trim() ? null : `The ${name} prompt is empty.`;
}
