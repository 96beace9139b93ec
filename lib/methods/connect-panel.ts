import type { Judge } from "@/lib/judge/judge-response";
import type { CallLog } from "@/lib/model/call-log";
import type { Result } from "@/lib/result";
import { type ConnectOptions, connectJudge } from "@/lib/settings/connect";
import type { CastSettings } from "@/lib/settings/settings";
import type { ReadyMethod } from "./method";

/** A rollout's `panel`: the method's further judges, with the judge's endpoint, key and sampling. */
export async function connectPanel(
  { furtherJudges }: ReadyMethod,
  settings: Omit<CastSettings, "writer">,
  log: CallLog,
  options?: ConnectOptions,
): Promise<Result<Judge[]>> {
  const panel: Judge[] = [];
  for (const model of furtherJudges) {
    const judge = await connectJudge(
      { ...settings, judge: { ...settings.judge, model } },
      log,
      options,
    );
    if (!judge.ok) return judge;
    panel.push(judge.value);
  }
  return { ok: true, value: panel };
}
