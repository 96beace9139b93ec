import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { appStore } from "@/lib/store/app-store";
import { listDatasets } from "@/lib/store/datasets";

export const GET = jsonRoute(z.object({}), () => listDatasets(appStore()));
