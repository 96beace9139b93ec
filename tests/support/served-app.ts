import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

const CLI = join(import.meta.dirname, "../../scripts/cli.mjs");

/** The caller's variables, less any that would lead a test to a real endpoint or key. */
export function isolatedVariables(home: string, given: Record<string, string> = {}) {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(OPENAI|JUDGE|RUBRIC_PLAYGROUND)_|_API_KEY$|^PORT$|^INIT_CWD$/.test(name),
  );
  const own = { RUBRIC_PLAYGROUND_HOME: home, RUBRIC_PLAYGROUND_OFFLINE: "1" };
  return { ...Object.fromEntries(kept), ...own, ...given } as unknown as NodeJS.ProcessEnv;
}

/** Starts the built app as `npm start` does, on a free port unless `flags` name one. */
export async function serveApp(home: string, variables = {}, flags: string[] = [], cli = CLI) {
  const child = spawn(process.execPath, [cli, "serve", "--port", "0", ...flags], {
    env: isolatedVariables(home, variables),
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const exited = once(child, "close");
  for await (const line of createInterface(child.stdout)) {
    const url = line.match(/is at (\S+)/)?.[1];
    if (!url) continue;
    child.stdout.resume();
    const stop = async () => {
      child.kill("SIGKILL");
      await exited;
    };
    return { url, log: () => log, stop };
  }
  await exited;
  throw new Error(`The server did not start: ${log}`);
}
