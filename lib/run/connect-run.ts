import type { Cast } from "@/lib/episode/run-episode";
import type { Judge } from "@/lib/judge/judge-response";
import type { ReadyMethod } from "@/lib/methods/method";
import { type CallLog, withCallLog } from "@/lib/model/call-log";
import type { ChatModel } from "@/lib/model/chat-model";
import { valueOrThrow } from "@/lib/result";
import { connectModel } from "@/lib/settings/connect";
import type { ModelChoice, Role } from "@/lib/settings/model-choice";
import type { CallGate } from "./call-gate";
import type { RoleCall } from "./rollout";
import { judgesHardness, type RunHeading, type RunLimits, type RunSpec } from "./run";

export type RunCast = { cast: Cast; panel: Judge[] };

/** The roles that a run calls. The others are not connected, so `length` downloads no model. */
export function rolesOf(method: ReadyMethod, spec: RunSpec): Role[] {
  const { baselineModelName } = spec.settings;
  const calls = method.estimate({ responses: 2, pairs: 1, baselineModelName });
  return [
    ...(calls.writer > 0 ? ["writer" as const] : []),
    ...(calls.judge > 0 || judgesHardness(spec) ? ["judge" as const] : []),
  ];
}

/** The keys in the variables that the command line named, where this process has them. */
export function namedKeys({ writer, judge }: RunLimits["keyVariables"]): {
  [role in Role]?: string;
} {
  const read = (name?: string): string | undefined => (name && process.env[name]) || undefined;
  return { writer: read(writer), judge: read(judge) };
}

export function unusedModel(role: Role): ChatModel {
  const sampling = { temperature: null, topP: null, maxTokens: null, extra: {} };
  return {
    identity: { endpoint: "none", model: "none", sampling, constrain: false },
    complete: () => Promise.reject(new Error(`The method's estimate left out the ${role}.`)),
  };
}

export async function connectRun(
  { spec, limits }: RunHeading,
  method: ReadyMethod,
  { log, gate, signal }: { log: CallLog; gate: CallGate; signal: AbortSignal },
): Promise<RunCast & Pick<RunHeading, "models">> {
  const { settings } = spec;
  const { prompts, expectedScore, writerStyle } = settings;
  const roles = rolesOf(method, spec);
  const models: RunHeading["models"] = {};
  const keys = namedKeys(limits.keyVariables);

  async function connect(choice: ModelChoice, role: Role): Promise<ChatModel> {
    if (!roles.includes(role)) return unusedModel(role);
    const ceiling = role === "judge" ? limits.judgeMaxConcurrent : Infinity;
    const maxConcurrent = Math.min(limits.maxConcurrent, ceiling);
    const model = valueOrThrow(await connectModel(choice, role, { signal, maxConcurrent, keys }));
    models[role] ??= model.identity.model;
    return withCallLog(gate.guard(model), log);
  }
  const judgeNamed = async (model: string): Promise<Judge> => ({
    model: await connect({ ...settings.judge, model }, "judge"),
    prompts,
    expectedScore,
  });

  const writer = await connect(settings.writer, "writer");
  const judge = await judgeNamed(settings.judge.model);
  const panel: Judge[] = [];
  for (const model of method.furtherJudges) panel.push(await judgeNamed(model));
  return { cast: { writer, judge, prompts, writerStyle }, panel, models };
}

/** The same models, which also note each call in `calls`. */
export function metered({ cast, panel }: RunCast, calls: RoleCall[]): RunCast {
  const meter = (model: ChatModel, role: Role): ChatModel => ({
    identity: model.identity,
    async complete(request, options) {
      const call = await model.complete(request, options);
      calls.push({ role, call });
      return call;
    },
  });
  const meterJudge = (judge: Judge): Judge => ({ ...judge, model: meter(judge.model, "judge") });
  return {
    cast: { ...cast, writer: meter(cast.writer, "writer"), judge: meterJudge(cast.judge) },
    panel: panel.map(meterJudge),
  };
}
