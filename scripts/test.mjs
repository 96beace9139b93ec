import { ensureBrowser } from "./browser.mjs";
import { ensureBuilt, ensureInstalled, runNode } from "./checkout.mjs";

const realModel = process.argv.includes("--real-model");

ensureInstalled();
if (!realModel) runNode(["node_modules/vitest/vitest.mjs", "run"]);
ensureBuilt();
await ensureBrowser();
const project = realModel ? "real-model" : "scripted";
runNode(["node_modules/@playwright/test/cli.js", "test", `--project=${project}`]);
