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
import { directLikert } from "./papers/direct-likert";
import { evolm } from "./papers/evolm";
import { querySpecificPref } from "./papers/query-specific-pref";
import { rarExplicit } from "./papers/rar-explicit";
import { rarImplicit } from "./papers/rar-implicit";
import { rarPredefined } from "./papers/rar-predefined";
import { referenceLikert } from "./papers/reference-likert";
import { rlcer, rlcerEvolving } from "./papers/rlcer";
import { rrdLlm, rrdUniform, rrdWu } from "./papers/rrd/rrd";
import { rubricArm } from "./papers/rubric-arm";
import { rubricArrow } from "./papers/rubric-arrow";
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
  evolm,
  directLikert,
  referenceLikert,
  rarPredefined,
  rarImplicit,
  rarExplicit,
  rrdUniform,
  rrdLlm,
  rrdWu,
  rlcer,
  rlcerEvolving,
  rubricArm,
  rubricArrow,
  querySpecificPref,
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
