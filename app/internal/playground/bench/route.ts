import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { activityOn, type BenchView } from "@/lib/playground/activity";
import { appStore } from "@/lib/store/app-store";
import { getBench } from "@/lib/store/benches";

export const GET = jsonRoute(
  z.object({ pairId: z.string() }),
  ({ pairId }): BenchView => ({ bench: getBench(appStore(), pairId), ...activityOn(pairId) }),
);
