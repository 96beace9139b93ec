import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { activityOn, type BenchView } from "@/lib/playground/activity";
import { rolloutOpening } from "@/lib/run/open-in-playground";
import { appStore } from "@/lib/store/app-store";
import { getBench } from "@/lib/store/benches";

const schema = z.object({ id: z.string(), position: z.number().int(), rollout: z.number().int() });

/** The pair's bench as opening the rollout would leave it, for a demo that stores nothing. */
export const GET = jsonRoute(schema, ({ id, ...place }) => {
  const { pairId, adopt } = rolloutOpening(appStore(), id, place);
  const stored = getBench(appStore(), pairId);
  const bench = { ...adopt(stored), version: stored.version + 1 };
  const view: BenchView = { bench, ...activityOn(pairId) };
  return { pairId, view };
});
