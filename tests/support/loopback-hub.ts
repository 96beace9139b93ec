import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

export type HubRepository = {
  files: Record<string, Buffer | string>;
  /** The Parquet conversion: config, then split, then paths in `files`. */
  converted?: Record<string, Record<string, string[]>>;
  licence?: string;
  /** Only this token opens it. */
  gatedBy?: string;
  rateLimited?: boolean;
  /** Every route answers with this status and a web page. */
  answers?: number;
  /** Downloads stop halfway: by closing, or by never going on. */
  download?: "breaks" | "stalls";
};

const fixture = (name: string) =>
  readFileSync(join(import.meta.dirname, "../fixtures/datasets", name));

/** Laid out as the real one: Parquet files at the root. 12 pairs to train and 6 to test. */
export const COVAL_REPOSITORY: HubRepository = {
  files: {
    "README.md": "# Pairs",
    "test-00000-of-00001.parquet": fixture("coval-test.parquet"),
    "train-00000-of-00001.parquet": fixture("coval-train.parquet"),
  },
  converted: {
    default: { test: ["test-00000-of-00001.parquet"], train: ["train-00000-of-00001.parquet"] },
  },
};

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** The hub's documented dataset routes and errors, redirecting files to a second origin. */
export async function startLoopbackHub(repositories: Record<string, HubRepository>) {
  const requests: { server: "hub" | "cdn"; path: string; token?: string }[] = [];
  const cdn = await listen((request, response) => {
    requests.push({ server: "cdn", path: request.url ?? "", token: request.headers.authorization });
    const query = new URL(request.url ?? "", cdn.url).searchParams;
    const repository = repositories[query.get("id") ?? ""];
    const body = Buffer.from(repository?.files[query.get("path") ?? ""] ?? "");
    response.writeHead(200, { "content-length": body.length });
    if (!repository?.download) return response.end(body);
    response.write(
      body.subarray(0, body.length >> 1),
      () => repository.download === "breaks" && response.destroy(),
    );
  });
  const hub = await listen((request, response) => {
    const token = request.headers.authorization;
    const url = new URL(request.url ?? "", hub.url);
    requests.push({ server: "hub", path: url.pathname, token });
    const [, id = "", route = ""] =
      /^(?:\/api)?\/datasets\/([^/]+\/[^/]+)(.*)$/.exec(url.pathname) ?? [];
    const send = (status: number, headers: Record<string, string>, body: unknown = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(body));
    const repository = repositories[id];
    if (token === "Bearer revoked")
      return send(401, { "X-Error-Message": "Invalid credentials in Authorization header" });
    if (!repository) return send(401, { "X-Error-Code": "RepoNotFound" });
    if (repository.answers) return response.writeHead(repository.answers).end("<p>Down");
    if (repository.rateLimited) return send(429, { RateLimit: '"api";r=0;t=120' });
    if (repository.gatedBy && token !== `Bearer ${repository.gatedBy}`)
      return send(403, { "X-Error-Code": "GatedRepo" });
    const { files, converted, licence } = repository;
    if (route === "") return send(200, {}, { id, cardData: { license: licence } });
    if (route === "/parquet") {
      if (!converted) return send(400, {}, { error: "No Parquet conversion" });
      const listing = Object.entries(converted).map(([config, splits]) => {
        const urls = Object.entries(splits).map(([split, paths]) => [
          split,
          paths.map(
            (_, part) => `${hub.url}/api/datasets/${id}/parquet/${config}/${split}/${part}.parquet`,
          ),
        ]);
        return [config, Object.fromEntries(urls)];
      });
      return send(200, {}, Object.fromEntries(listing));
    }
    if (route === "/tree/main") {
      const from = Number(url.searchParams.get("cursor"));
      const entries = Object.keys(files).map((path) => ({ type: "file", path }));
      const link = `<${hub.url}${url.pathname}?recursive=true&cursor=${from + 2}>; rel="next"`;
      return send(200, from + 2 < entries.length ? { link } : {}, entries.slice(from, from + 2));
    }
    const branch = "/resolve/refs%2Fconvert%2Fparquet/";
    if (route.startsWith("/parquet/"))
      return send(302, { location: `/datasets/${id}${route.replace("/parquet/", branch)}` });
    const [config = "", split = "", part = ""] = route.slice(branch.length).split("/");
    const path = route.startsWith(branch)
      ? converted?.[config]?.[split]?.[Number.parseInt(part, 10)]
      : decodeURIComponent(route.replace("/resolve/main/", ""));
    if (!path || !(path in files)) return send(404, { "X-Error-Code": "EntryNotFound" });
    return send(302, { location: `${cdn.url}/?${new URLSearchParams({ id, path })}` });
  });
  const close = () => {
    for (const { server } of [hub, cdn]) server.close().closeAllConnections();
  };
  return { url: hub.url, requests, close };
}
