import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { testPlaces } from "@/lib/evolve/train-data";
import { trialRows } from "@/lib/evolve/trial-rows";
import { appStore } from "@/lib/store/app-store";
import { requireEvolution } from "@/lib/store/evolutions";

export const GET = jsonRoute(z.object({ id: z.string() }), ({ id }) => {
  const store = appStore();
  const { plan, heldOut } = requireEvolution(store, id);
  const { starting = [], evolved = [] } = heldOut?.policy ?? {};
  return trialRows(store, testPlaces(store, plan), starting, evolved);
});
