import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { breakdownOf } from "@/lib/run/breakdown";
import { officialScores } from "@/lib/run/official-scores";
import { isResumable } from "@/lib/run/start-run";
import { appStore } from "@/lib/store/app-store";
import { evolutionMarker } from "@/lib/store/evolution-runs";
import { requireRunWithRows } from "@/lib/store/runs";

export const GET = jsonRoute(z.object({ id: z.string() }), ({ id }) => {
  const { run, rows } = requireRunWithRows(appStore(), id);
  const breakdown = breakdownOf(rows, Object.keys(run.summary.metrics));
  return {
    run: evolutionMarker(appStore())(run),
    breakdown,
    official: officialScores(run, rows),
    isResumable: isResumable(run.origin),
  };
});
