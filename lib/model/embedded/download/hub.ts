import { z } from "zod";
import { messageOf, UserError } from "@/lib/result";

/** The hub answered and said no. Unlike a network fault, this moves "auto" to the next model. */
export class HubRefusal extends Error {
  override name = "HubRefusal";
}

const REFUSALS: Record<number, string> = {
  401: "401, private or misspelt, or the token is wrong",
  403: "403, access denied",
  404: "404, not found",
};

const listingSchema = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number().default(0),
    /** Git's SHA-1 of the blob. Large files carry the SHA-256 of their content in `lfs`. */
    oid: z.string(),
    lfs: z.object({ oid: z.string() }).nullish(),
  }),
);

export type HubFile = z.infer<typeof listingSchema>[number];

/** `fetch` drops the token when a redirect leaves the hub, as those to its file servers do. */
export async function askHub(
  path: string,
  signal: AbortSignal,
  headers: Record<string, string> = {},
): Promise<Response> {
  const endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const token = process.env.HF_TOKEN?.trim();
  // fetch would quote a malformed header in its error.
  if (token && !/^[!-~]+$/.test(token)) throw new UserError("HF_TOKEN is not a valid token.");
  let response: Response;
  try {
    response = await fetch(`${endpoint}/${path}`, {
      signal,
      headers: token ? { ...headers, authorization: `Bearer ${token}` } : headers,
    });
  } catch (error) {
    const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
    throw new UserError(
      `Could not reach ${endpoint} to download the model (${cause?.code ?? messageOf(cause ?? error)}). Check the connection and try again, or use a local model.`,
    );
  }
  if (response.ok) return response;
  await response.body?.cancel();
  const refusal = REFUSALS[response.status];
  if (refusal) throw new HubRefusal(refusal);
  throw new UserError(`${endpoint} answered ${response.status} to the model download. Try again.`);
}

/** The files at the top of a repository. Their names are safe to use as file names. */
export async function listHubFiles(repo: string, signal: AbortSignal): Promise<HubFile[]> {
  const limited = AbortSignal.any([signal, AbortSignal.timeout(60_000)]);
  const response = await askHub(`api/models/${repo}/tree/main`, limited);
  const listing = listingSchema.safeParse(await response.json().catch(() => null));
  if (!listing.success) {
    throw new UserError(`The hub's file list for ${repo} is unreadable. Check HF_ENDPOINT.`);
  }
  return listing.data.filter(({ type, path }) => type === "file" && /^\w[\w.+-]*$/.test(path));
}
