import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { appStore } from "@/lib/store/app-store";
import { listRuns } from "@/lib/store/runs";

export const GET = jsonRoute(z.object({}), () => listRuns(appStore()));
