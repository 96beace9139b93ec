import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { appStore } from "@/lib/store/app-store";
import { getNote, listTags } from "@/lib/store/notes";

export const GET = jsonRoute(z.object({ pairId: z.string() }), ({ pairId }) => ({
  note: getNote(appStore(), pairId),
  tags: listTags(appStore()),
}));
