import type { z } from "zod";
import { answer } from "@/app/answer";

/** `types` exists for the compiler alone: it lets `fetchJson` check a call against its route. */
export type JsonRoute<Input, Output> = ((request: Request) => Promise<Response>) & {
  types?: { input: Input; output: Output };
};

function inputOf(request: Request): unknown {
  try {
    return JSON.parse(new URL(request.url).searchParams.get("input") ?? "{}");
  } catch {
    return undefined;
  }
}

/**
 * A read for the app's own screens, and no public API. Reads are routes because a tab runs its
 * server actions one at a time. A read changes nothing and calls no model.
 */
export function jsonRoute<Schema extends z.ZodType, Output>(
  schema: Schema,
  read: (input: z.output<Schema>) => Output | Promise<Output>,
): JsonRoute<z.input<Schema>, Output> {
  return async (request) =>
    Response.json(await answer(schema, inputOf(request), read), {
      headers: { "cache-control": "no-store" },
    });
}
