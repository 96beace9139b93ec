import { hashOf } from "@/lib/hash";
import type { CastSettings } from "./settings";

/** Changes whenever the judge could score differently, which is what makes a score stale. */
export function judgeKeyOf({
  judge,
  expectedScore,
  prompts,
}: Omit<CastSettings, "writer">): string {
  const { baseUrl, model, temperature, topP, maxTokens, extra, constrain } = judge;
  const sampling = [temperature, topP, maxTokens, extra, constrain];
  return hashOf([baseUrl, model, sampling, expectedScore, prompts.judge, prompts.baseline]);
}
