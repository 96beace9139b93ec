import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { methodLabel } from "@/lib/compare/run-labels";
import { appStore } from "@/lib/store/app-store";
import { listRunStates } from "@/lib/store/runs";

export const GET = jsonRoute(z.object({}), () =>
  listRunStates(appStore()).map(({ id, spec, models, selection, status, origin, createdAt }) => ({
    ...{ id, models, status, createdAt },
    label: methodLabel(spec.method),
    data: `${spec.dataset.name}, ${spec.split}`,
    pairs: selection?.pairs ?? null,
    recorded: origin.kind === "recording",
  })),
);
