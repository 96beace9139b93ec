import { z } from "zod";

const name = z.string().max(200);

export const pairInput = z.object({ pairId: name });
export const methodInput = pairInput.extend({ method: name });

/** Each method checks its own options. */
export const optionsInput = pairInput.extend({
  changes: z.record(name, z.record(name, z.unknown())),
});
