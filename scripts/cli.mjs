import { ensureBuilt, ensureInstalled, runCli } from "./checkout.mjs";

const args = process.argv.slice(2);
ensureInstalled();
if (args[0] === "serve" && !args.includes("--dev")) ensureBuilt();
await runCli();
