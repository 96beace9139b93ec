import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export type ScriptedRequest = {
  /** How many chat requests came before this one. */
  index: number;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  model: string;
  messages: { role: string; content: string }[];
  /** Every message's content, joined by blank lines. */
  text: string;
};

export type ScriptedToken = {
  token: string;
  logprob: number;
  top_logprobs: { token: string; logprob: number }[];
};

export type ScriptedResponse = {
  text?: string | null;
  /** Further fields of the message, such as `reasoning` or `refusal`. */
  message?: Record<string, unknown>;
  /** "stop" unless given. */
  finishReason?: string | null;
  logprobs?: ScriptedToken[];
  /** 10 prompt and 5 completion tokens unless given. */
  usage?: Record<string, unknown> | null;
  status?: number;
  headers?: Record<string, string>;
  /** Sent in place of a completion: a string as it is, anything else as JSON. */
  body?: unknown;
  /** Sent as a stream in place of a completion, one `data:` event each. */
  events?: unknown[];
  delayMs?: number;
  /** The pause after each event of a stream. */
  chunkDelayMs?: number;
  /** Drops the connection: after `events` if there are any, otherwise unanswered. */
  hangUp?: boolean;
};

export type EndpointScript = (
  request: ScriptedRequest,
) => string | ScriptedResponse | Promise<string | ScriptedResponse>;

export type ScriptedEndpoint = {
  /** Ends in /v1. */
  baseUrl: string;
  /** The chat requests so far. */
  requests: ScriptedRequest[];
  close(): Promise<void>;
};

type EndpointOptions = {
  port?: number;
  /** What /v1/models lists, or its whole response. */
  models?: string[] | ScriptedResponse;
  /** Turn off in a benchmark, to keep `requests` empty. */
  record?: boolean;
};

const USAGE = { prompt_tokens: 10, completion_tokens: 5 };

function completionOf(scripted: ScriptedResponse): unknown {
  const { text = "", message, finishReason = "stop", logprobs, usage = USAGE } = scripted;
  const choice = {
    index: 0,
    message: { role: "assistant", content: text, ...message },
    finish_reason: finishReason,
    logprobs: logprobs ? { content: logprobs } : null,
  };
  return { object: "chat.completion", choices: [choice], usage };
}

function eventsOf(scripted: ScriptedResponse): unknown[] {
  const { text, message, finishReason = "stop", logprobs, usage = USAGE } = scripted;
  const chunk = (choice: object): unknown => ({
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta: {}, finish_reason: null, ...choice }],
  });
  const words = text ? text.split(/(?<= )/) : [];
  return [
    chunk({ delta: { role: "assistant", ...message } }),
    ...words.map((content) => chunk({ delta: { content } })),
    chunk({ finish_reason: finishReason, logprobs: logprobs ? { content: logprobs } : null }),
    { object: "chat.completion.chunk", choices: [], usage },
    "[DONE]",
  ];
}

const encode = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value);

async function respond(
  response: ServerResponse,
  scripted: ScriptedResponse,
  stream: boolean,
): Promise<void> {
  const { status = 200, headers, body, delayMs, chunkDelayMs, hangUp } = scripted;
  if (delayMs) await sleep(delayMs, undefined, { ref: false });
  if (hangUp && !scripted.events) return void response.destroy();
  if (!scripted.events && (!stream || body !== undefined || status !== 200)) {
    const type = typeof body === "string" ? "text/plain" : "application/json";
    response.writeHead(status, { "content-type": type, ...headers });
    return void response.end(encode(body ?? (status === 200 ? completionOf(scripted) : "")));
  }
  response.writeHead(status, { "content-type": "text/event-stream", ...headers });
  for (const event of scripted.events ?? eventsOf(scripted)) {
    if (response.destroyed) return;
    response.write(`data: ${encode(event)}\n\n`);
    if (chunkDelayMs) await sleep(chunkDelayMs, undefined, { ref: false });
  }
  if (hangUp) response.socket?.end();
  else response.end();
}

/** An OpenAI-compatible server on loopback whose every answer comes from `script`. */
export async function startScriptedEndpoint(
  script: EndpointScript,
  { port = 0, models = ["scripted"], record = true }: EndpointOptions = {},
): Promise<ScriptedEndpoint> {
  const requests: ScriptedRequest[] = [];
  let count = 0;
  const server = createServer(async (incoming, response) => {
    try {
      const path = incoming.url?.split("?")[0];
      if (path === "/v1/models") {
        const listing = Array.isArray(models)
          ? { body: { object: "list", data: models.map((id) => ({ id, object: "model" })) } }
          : models;
        return await respond(response, listing, false);
      }
      if (path !== "/v1/chat/completions") {
        return await respond(response, { status: 404, body: "Not Found" }, false);
      }
      const body = JSON.parse(await readText(incoming));
      const { model, messages }: Pick<ScriptedRequest, "model" | "messages"> = body;
      const text = messages.map(({ content }) => content).join("\n\n");
      const request = { index: count++, headers: incoming.headers, body, model, messages, text };
      if (record) requests.push(request);
      const answer = await script(request);
      await respond(response, typeof answer === "string" ? { text: answer } : answer, body.stream);
    } catch (error) {
      // A 400 is never retried, so a faulty script fails its test at once.
      if (!response.headersSent) response.writeHead(400);
      response.end(`The script threw: ${error}`);
    }
  });
  server.listen({ port, host: "127.0.0.1", backlog: 4096 });
  await once(server, "listening");
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
