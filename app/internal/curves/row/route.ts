import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { rolloutOf } from "@/lib/exchange/results/rollout";
import { isOwnEnvironment } from "@/lib/exchange/results/rollout-episode";
import { pairOfRollout, requireRow } from "@/lib/import/open-rollout";
import { appStore } from "@/lib/store/app-store";

export const GET = jsonRoute(
  z.object({ id: z.string(), position: z.int() }),
  ({ id, position }) => {
    const store = appStore();
    const row = requireRow(store, id, position);
    const rollout = rolloutOf(row);
    const pair = rollout && isOwnEnvironment(rollout) ? pairOfRollout(store, rollout) : undefined;
    return {
      row,
      rollout,
      opens: pair?.ok === true,
      whyNot: pair?.ok === false ? pair.error : undefined,
    };
  },
);
