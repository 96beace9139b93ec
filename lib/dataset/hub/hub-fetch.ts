import { setTimeout } from "node:timers/promises";
import { processWide } from "@/lib/process-wide";
import { messageOf, UserError } from "@/lib/result";

const PUBLIC_HUB = "https://huggingface.co";
const SILENCE_MS = 60_000;
const ATTEMPTS = 3;
const LONGEST_WAIT_SECONDS = 5;

/** `status` is undefined when the hub did not answer. */
export class HubError extends UserError {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export function hubEndpoint(): string {
  const endpoint = (process.env.HF_ENDPOINT || PUBLIC_HUB).replace(/\/+$/, "");
  if (!/^https?:\/\/[^@]+$/.test(endpoint) || !URL.canParse(endpoint)) {
    throw new UserError("HF_ENDPOINT must be an http or https address with no password in it.");
  }
  return endpoint;
}

function hubToken(): string {
  const token = (process.env.HF_TOKEN || process.env.HUGGING_FACE_HUB_TOKEN || "").trim();
  // Otherwise `fetch` would refuse the header with a message that quotes it.
  if (/[^!-~]/.test(token)) throw new UserError("HF_TOKEN holds characters that no token has.");
  return token;
}

function secondsToWait({ headers }: Response): number | undefined {
  const seconds =
    /\bt=(\d+)/.exec(headers.get("RateLimit") ?? "")?.[1] ?? headers.get("Retry-After");
  return seconds && /^\d+$/.test(seconds) ? Number(seconds) : undefined;
}

function refusal(response: Response, id: string): string {
  const { status, headers } = response;
  const code = headers.get("X-Error-Code");
  if (/invalid credentials/i.test(headers.get("X-Error-Message") ?? "")) {
    return "The hub refused the token in HF_TOKEN. Check it, or unset it for a public dataset.";
  }
  if (code === "GatedRepo") {
    return `${id} is gated. Accept its terms on the hub, and set HF_TOKEN to that account's token.`;
  }
  // The hub does not reveal whether a repository is missing or private.
  if (code === "RepoNotFound" || status === 401 || (status === 404 && !code)) {
    return `The hub has no dataset ${id}, or it is private. Check the name, or set HF_TOKEN.`;
  }
  if (status === 429) {
    const seconds = secondsToWait(response);
    return `The hub's rate limit was reached. Retry ${seconds ? `in ${seconds} seconds` : "later"}; HF_TOKEN raises the limit.`;
  }
  return `The hub answered ${status}${code ? ` (${code})` : ""} for ${id}.`;
}

export function networkCause(error: unknown): string {
  const cause = (error as { cause?: NodeJS.ErrnoException }).cause;
  return cause?.code ?? messageOf(cause ?? error);
}

/** A successful response, or a `HubError`. The token goes to the configured endpoint alone. */
export async function hubFetch(
  address: string,
  id: string,
  signal?: AbortSignal,
): Promise<Response> {
  const endpoint = hubEndpoint();
  // A mirror's listings may still name the public hub.
  const mirrored = address.startsWith(`${PUBLIC_HUB}/`)
    ? endpoint + address.slice(PUBLIC_HUB.length)
    : address;
  const url = new URL(mirrored, endpoint);
  const token = url.origin === new URL(endpoint).origin ? hubToken() : "";
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  // Next.js replaces the global `fetch` with one that copies each body, and hangs on cancelling one.
  const { Agent, fetch } = await import("undici");
  const dispatcher = processWide(
    "dataset-hub",
    () => new Agent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS }),
  );
  for (let attempt = 1; ; attempt++) {
    const response = (await fetch(url, { headers, signal, dispatcher }).catch((error) => {
      signal?.throwIfAborted();
      throw new HubError(`Cannot reach ${url.host} to load ${id} (${networkCause(error)}).`);
    })) as unknown as Response;
    if (response.ok) return response;
    await response.body?.cancel();
    const seconds = secondsToWait(response) ?? attempt / 4;
    const isPassing = response.status === 429 || response.status >= 500;
    if (!isPassing || attempt === ATTEMPTS || seconds > LONGEST_WAIT_SECONDS) {
      throw new HubError(refusal(response, id), response.status);
    }
    await setTimeout(seconds * 1000, undefined, { signal });
  }
}
