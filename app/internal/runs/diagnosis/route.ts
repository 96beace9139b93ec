import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { countedDiagnoses } from "@/lib/diagnose/counted-diagnoses";
import { summariseDiagnoses } from "@/lib/diagnose/summary";
import { appStore } from "@/lib/store/app-store";

export const GET = jsonRoute(z.object({ id: z.string() }), ({ id }) =>
  summariseDiagnoses(countedDiagnoses(appStore(), id)),
);
