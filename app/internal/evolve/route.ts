import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { statusOf } from "@/lib/evolve/status";
import { appStore } from "@/lib/store/app-store";
import { listEvolutions } from "@/lib/store/evolutions";

export const GET = jsonRoute(z.object({}), () =>
  listEvolutions(appStore()).map((evolution) => {
    const { id, createdAt, datasetName, plan, recordedWith } = evolution;
    const { alternate } = plan;
    return { id, createdAt, datasetName, alternate, recordedWith, status: statusOf(evolution) };
  }),
);
