import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT } from "./checkout.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** @returns {string | undefined} A Chromium that this machine already has. */
function installedBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM_PATH || [...onPath, MAC_CHROME].find((path) => existsSync(path));
}

/** @returns {{ executablePath: string | undefined, args: string[] }} */
export function launchOptions() {
  // With no graphics card Chromium emulates one, which halves its speed on a small machine.
  return { executablePath: installedBrowser(), args: ["--disable-gpu"] };
}

/**
 * @param {string} command
 * @param {string[]} args
 * @returns {boolean}
 */
function succeeds(command, args) {
  return spawnSync(command, args, { cwd: ROOT, stdio: "inherit" }).status === 0;
}

/** @returns {Promise<void>} */
export async function ensureBrowser() {
  const { chromium } = await import("@playwright/test");
  if (installedBrowser() || existsSync(chromium.executablePath())) return;
  console.error("Installing Chromium for the browser tests.");
  // A bare container lacks the libraries that Playwright's own build needs; apt brings them.
  const byApt =
    process.getuid?.() === 0 &&
    succeeds("apt-get", ["update", "-qq"]) &&
    succeeds("apt-get", ["install", "-y", "-qq", "--no-install-recommends", "chromium"]);
  const playwright = ["node_modules/@playwright/test/cli.js", "install", "chromium"];
  if (byApt || succeeds(process.execPath, playwright)) return;
  console.error("No Chromium could be installed. Install one, or set CHROMIUM_PATH.");
  process.exit(1);
}
