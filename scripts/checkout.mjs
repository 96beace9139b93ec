// Plain JavaScript with no dependencies, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");

export const CLI_SOURCES = ["cli", "lib", "samples", "package.json"];
export const WEB_SOURCES = [
  "app",
  "components",
  "lib",
  "samples",
  "next.config.ts",
  "package-lock.json",
];

/**
 * Runs a Node script in the checkout, and exits with its code when it fails.
 * @param {string[]} args
 * @param {{ env?: Record<string, string>, quiet?: boolean }} [options] `quiet` keeps standard output clear.
 * @returns {void}
 */
export function runNode(args, { env = {}, quiet = false } = {}) {
  const { status } = spawnSync(process.execPath, args, {
    cwd: ROOT,
    stdio: ["inherit", quiet ? 2 : 1, 2],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return path.endsWith(".test.ts") ? [] : [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

/**
 * Calls `make` unless `stampFile` shows that it already ran on these very sources.
 * @param {string} stampFile
 * @param {string[]} sources
 * @param {() => void} make
 * @returns {void}
 */
export function remakeWhenStale(stampFile, sources, make) {
  const hash = createHash("sha256");
  for (const file of sources.flatMap((source) => filesUnder(join(ROOT, source)))) {
    hash.update(file.slice(ROOT.length)).update(readFileSync(file));
  }
  const stamp = hash.digest("hex");
  const path = join(ROOT, stampFile);
  if (existsSync(path) && readFileSync(path, "utf8") === stamp) return;
  make();
  writeFileSync(path, stamp);
}

/** @returns {void} */
export function ensureInstalled() {
  remakeWhenStale("node_modules/.installed-from", ["package-lock.json"], () => {
    const npm = process.env.npm_execpath;
    if (!npm) throw new Error("Run this through npm, for example `npm start`.");
    console.error("Installing dependencies. This takes a minute or two, once.");
    runNode([npm, "ci", "--include=dev", "--no-audit", "--no-fund"], {
      quiet: true,
      env: { RUBRIC_PLAYGROUND_UNPACKED: "1" },
    });
  });
}

/** @returns {void} */
export function ensureBuilt() {
  remakeWhenStale(".next/built-from", WEB_SOURCES, () => {
    console.error("Building the web app.");
    runNode(["node_modules/next/dist/bin/next", "build"], { quiet: true });
  });
}

/**
 * Writes the command line as one file, one folder below the root. Node loads that far faster
 * than the sources.
 * @param {string} folder
 * @param {string} [banner] Code to put first.
 * @returns {void}
 */
export function bundleCli(folder, banner = "") {
  /** @type {typeof import("esbuild")} */
  const { buildSync } = createRequire(import.meta.url)("esbuild");
  // Under another name until it is whole, since several commands may start at once.
  const outfile = join(ROOT, folder, `${process.pid}.js`);
  buildSync({
    entryPoints: [join(ROOT, "cli/main.ts")],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    banner: { js: banner },
  });
  renameSync(outfile, join(ROOT, folder, "main.js"));
}

/**
 * Runs the command line in this process, so that signals reach it.
 * @returns {Promise<void>}
 */
export async function runCli() {
  remakeWhenStale(".cli/built-from", CLI_SOURCES, () => bundleCli(".cli"));
  // npm moves to the checkout; the user's relative paths start where they typed the command.
  process.chdir(process.env.INIT_CWD ?? process.cwd());
  await import(new URL("../.cli/main.js", import.meta.url).href);
}
