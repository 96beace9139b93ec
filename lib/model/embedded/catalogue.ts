import { basename, delimiter } from "node:path";
import { localModelFile } from "./model-files";
import { firstDownloaded, hubCandidates, SHORT_LIST } from "./short-list";

export type EmbeddedChoice = {
  model: string;
  label: string;
  /** Roughly the size of the download. Null for a local model. */
  bytes: number | null;
  onDisk: boolean;
};

export function defaultEmbeddedModel(): string {
  return process.env.RUBRIC_PLAYGROUND_EMBEDDED_MODEL?.trim() || "auto";
}

/** The name that `model` resolves to without a download, if there is one. */
export function modelOnDisk(model: string): string | null {
  const ids = hubCandidates(model);
  if (ids) return firstDownloaded(ids)?.name ?? null;
  try {
    return localModelFile(model).name;
  } catch {
    // Opening the model says why the path cannot be read.
    return null;
  }
}

/** "auto", the short list, and whatever else the server was started with. */
export function embeddedChoices(): EmbeddedChoice[] {
  const local = (process.env.RUBRIC_PLAYGROUND_MODEL_PATHS ?? "").split(delimiter).filter(Boolean);
  const models = new Set([
    "auto",
    ...SHORT_LIST.map(({ id }) => id),
    defaultEmbeddedModel(),
    ...local,
  ]);
  return [...models].map((model) => {
    const found = modelOnDisk(model);
    const likeliest = found ?? hubCandidates(model)?.[0] ?? model;
    return {
      model,
      label: model === "auto" ? `Automatic (${basename(likeliest)})` : basename(model),
      bytes: SHORT_LIST.find(({ id }) => id === likeliest)?.bytes ?? null,
      onDisk: found !== null,
    };
  });
}
