// Builds dist/, which `npm pack` and an install from git ship.
import { join } from "node:path";
import { ROOT, remakeWhenStale, runNode, WEB_SOURCES } from "./checkout.mjs";

// npm runs this after every install, but `npm start` and `npm test` use the source.
if (process.env.RUBRIC_PLAYGROUND_UNPACKED) process.exit(0);

const { buildSync } = await import("esbuild");

remakeWhenStale("dist/.built-from", [...WEB_SOURCES, "cli", "package.json"], () => {
  // Turbopack reaches native modules through symbolic links, which packing drops.
  runNode(["node_modules/next/dist/bin/next", "build", "--webpack"], {
    quiet: true,
    env: { RUBRIC_PLAYGROUND_PACKED: "1" },
  });
  buildSync({
    entryPoints: [join(ROOT, "cli/main.ts")],
    outfile: join(ROOT, "dist/main.js"),
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    banner: { js: '#!/usr/bin/env node\nprocess.env.RUBRIC_PLAYGROUND_PACKED = "1";' },
  });
});
