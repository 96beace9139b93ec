import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { runName } from "@/lib/compare/run-labels";
import { runMarks } from "@/lib/run/run-marks";
import { appStore } from "@/lib/store/app-store";
import { evolutionMarker } from "@/lib/store/evolution-runs";
import { listRunStates } from "@/lib/store/runs";

export const GET = jsonRoute(z.object({}), () =>
  listRunStates(appStore())
    .map(evolutionMarker(appStore()))
    .map((run) => {
      const { id, spec, models, selection, status, origin, createdAt } = run;
      return {
        ...{ id, models, status, createdAt },
        label: [runName(run), ...runMarks(run)].join(", "),
        data: `${spec.dataset.name}, ${spec.split}`,
        pairs: selection?.pairs ?? null,
        recorded: origin.kind === "recording",
      };
    }),
);
