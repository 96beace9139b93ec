import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { appStore } from "@/lib/store/app-store";
import { listCurves } from "@/lib/store/curves";

export const GET = jsonRoute(z.object({}), () => listCurves(appStore()));
