import { existsSync } from "node:fs";
import { hubModelFile, isHubId, type ModelFile } from "./model-files";

/** What "auto" tries, best first. `bytes` is roughly the size of the download. */
export const SHORT_LIST: readonly { id: string; ggufRepo: string | null; bytes: number }[] = [
  { id: "Qwen/Qwen3-1.7B", ggufRepo: "Qwen/Qwen3-1.7B-GGUF", bytes: 1_830_000_000 },
  {
    id: "Qwen/Qwen2.5-1.5B-Instruct",
    ggufRepo: "Qwen/Qwen2.5-1.5B-Instruct-GGUF",
    bytes: 1_890_000_000,
  },
  {
    id: "Qwen/Qwen2.5-0.5B-Instruct",
    ggufRepo: "Qwen/Qwen2.5-0.5B-Instruct-GGUF",
    bytes: 676_000_000,
  },
  { id: "HuggingFaceTB/SmolLM2-135M-Instruct", ggufRepo: null, bytes: 271_000_000 },
];

/** The hub ids that `model` stands for, best first, or null when it is a local path. */
export function hubCandidates(model: string): string[] | null {
  const listed = SHORT_LIST.map(({ id }) => id);
  if (model === "auto") return listed;
  return listed.includes(model) || (isHubId(model) && !existsSync(model)) ? [model] : null;
}

export function firstDownloaded(ids: string[]): ModelFile | null {
  return ids.map(hubModelFile).find(({ path }) => existsSync(path)) ?? null;
}
