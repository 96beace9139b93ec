import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { appStore } from "@/lib/store/app-store";
import { requirePair } from "@/lib/store/require-pair";

export const GET = jsonRoute(z.object({ id: z.string() }), ({ id }) => requirePair(appStore(), id));
