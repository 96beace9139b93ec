import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { summariseDiagnoses } from "@/lib/diagnose/summary";
import { appStore } from "@/lib/store/app-store";
import { runDiagnoses } from "@/lib/store/rollouts";

export const GET = jsonRoute(z.object({ id: z.string() }), ({ id }) =>
  summariseDiagnoses(runDiagnoses(appStore(), id)),
);
