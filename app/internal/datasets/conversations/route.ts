import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { pairFilterSchema } from "@/lib/dataset/pair-filter";
import { appStore } from "@/lib/store/app-store";
import { listConversations } from "@/lib/store/pairs";

export const GET = jsonRoute(
  z.object({ filter: pairFilterSchema, offset: z.int().min(0), limit: z.int().min(1).max(100) }),
  ({ filter, ...page }) => listConversations(appStore(), filter, page),
);
