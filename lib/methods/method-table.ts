import type { Result } from "@/lib/result";
import { customRubric } from "./baselines/custom-rubric";
import { datasetRubric } from "./baselines/dataset-rubric";
import { genericRubric } from "./baselines/generic-rubric";
import { length } from "./baselines/length";
import { noRubric } from "./baselines/no-rubric";
import { phase1Only } from "./baselines/phase1-only";
import { random } from "./baselines/random";
import { storedScores } from "./baselines/stored-scores";
import type { Method, ReadyMethod } from "./method";
import { twoPhase } from "./two-phase";

/** Every method, in the order that screens list them. */
export const METHODS: Method[] = [
  twoPhase,
  phase1Only,
  noRubric,
  genericRubric,
  datasetRubric,
  customRubric,
  length,
  random,
  storedScores,
];

/** The method of that name, ready to score. Names an unknown method, option or value. */
export function readyMethod(
  name: string,
  options: Record<string, unknown> = {},
): Result<ReadyMethod> {
  const method = METHODS.find(({ description }) => description.name === name);
  if (method) return method.withOptions(options);
  const names = METHODS.map(({ description }) => description.name).join(", ");
  return { ok: false, error: `There is no method "${name}". The methods are ${names}.` };
}
