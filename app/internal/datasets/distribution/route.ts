import { jsonRoute } from "@/app/internal/json-route";
import { pairFilterSchema } from "@/lib/dataset/pair-filter-schema";
import { appStore } from "@/lib/store/app-store";
import { pairDistribution } from "@/lib/store/pair-distribution";

export const GET = jsonRoute(pairFilterSchema, (filter) => pairDistribution(appStore(), filter));
