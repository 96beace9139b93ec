import { jsonRoute } from "@/app/internal/json-route";
import { comparisonQuerySchema } from "@/lib/compare/query-schema";
import { storedComparison } from "@/lib/compare/stored-comparison";
import { appStore } from "@/lib/store/app-store";

export const GET = jsonRoute(comparisonQuerySchema, (query) => storedComparison(appStore(), query));
