import { resolve } from "node:path";
import envPaths from "env-paths";

/** Where the store, pasted keys and downloaded models live: never inside the install. */
export function dataFolder(): string {
  const chosen = process.env.RUBRIC_PLAYGROUND_HOME;
  return chosen ? resolve(chosen) : envPaths("rubric-playground", { suffix: "" }).data;
}
