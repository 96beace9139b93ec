import { ensureBrowser } from "./browser.mjs";
import { ensureBuilt, ensureInstalled, runNode } from "./checkout.mjs";

// One of the projects in playwright.config.ts.
const project = process.argv[2] ?? "scripted";

ensureInstalled();
if (project === "scripted") runNode(["node_modules/vitest/vitest.mjs", "run"]);
if (project !== "package") ensureBuilt();
await ensureBrowser();
runNode(["node_modules/@playwright/test/cli.js", "test", `--project=${project}`]);
