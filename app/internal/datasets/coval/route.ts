import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { covalLoad } from "@/lib/import/first-coval-load";
import { appStore } from "@/lib/store/app-store";

export const GET = jsonRoute(z.object({}), () => covalLoad(appStore()));
