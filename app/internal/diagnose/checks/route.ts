import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { diagnosisOf } from "@/lib/diagnose/diagnosis";
import { planChecks } from "@/lib/diagnose/plan";
import { caseOf, checksRunningOn } from "@/lib/diagnose/start-checks";
import { appStore } from "@/lib/store/app-store";
import { getChecks } from "@/lib/store/attempt-checks";
import { currentSettings } from "@/lib/store/settings";

export const GET = jsonRoute(z.object({ pairId: z.string(), attempt: z.number().int() }), (ref) => {
  const store = appStore();
  const examined = caseOf(store, ref);
  return {
    diagnosis: diagnosisOf(examined.pair, examined.episode, getChecks(store, ref), examined.name),
    plans: planChecks(examined, { ...currentSettings(store), hasSecondJudge: true }),
    running: checksRunningOn(ref).map(({ progress }) => progress),
  };
});
