import { accessSync, constants, mkdirSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, UserError } from "@/lib/result";
import type { RolloutRow } from "@/lib/run/rollout";
import type { Run } from "@/lib/run/run";
import { type ExportedRollout, resultLine } from "./result-line";
import { runMetadata } from "./run-metadata";

export const RESULTS_FILE = "results.jsonl";
export const METADATA_FILE = "metadata.json";

const CHUNK_CHARACTERS = 1 << 18;

/** Call it before a run, so that a bad folder is known before anything is spent. */
export function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write to the folder ${folder}: ${messageOf(error)}`);
  }
}

/** A reader sees the old file or the new one, never half of either. */
async function writeWhole(path: string, text: Iterable<string>): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  try {
    await writeFile(partial, text);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function writeRunFolder(
  folder: string,
  run: Run,
  rollouts: Iterable<ExportedRollout>,
): Promise<void> {
  const rows: RolloutRow[] = [];
  function* chunks(): Generator<string> {
    let chunk = "";
    for (const rollout of rollouts) {
      rows.push(rollout.row);
      chunk += resultLine(rollout);
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = "";
    }
    yield chunk;
  }
  prepareFolder(folder);
  await writeWhole(join(folder, RESULTS_FILE), chunks());
  await writeWhole(join(folder, METADATA_FILE), [runMetadata(run, rows)]);
}
