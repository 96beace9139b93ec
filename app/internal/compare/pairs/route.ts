import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { PAIR_VIEWS } from "@/lib/compare/match-pairs";
import { MOST_RUNS } from "@/lib/compare/query";
import { storedPairs } from "@/lib/compare/stored-pairs";
import { appStore } from "@/lib/store/app-store";

export const GET = jsonRoute(
  z.object({
    run: z.string(),
    against: z.string(),
    commonTo: z.array(z.string()).max(MOST_RUNS),
    view: z.enum(PAIR_VIEWS),
    page: z.number().int().min(0),
  }),
  (query) => storedPairs(appStore(), query),
);
