// Builds dist/, which `npm pack` and an install from git ship.
import { bundleCli, CLI_SOURCES, remakeWhenStale, runNode, WEB_SOURCES } from "./checkout.mjs";

// npm runs this after every install, but `npm start` and `npm test` use the source.
if (process.env.RUBRIC_PLAYGROUND_UNPACKED) process.exit(0);

remakeWhenStale("dist/.built-from", [...WEB_SOURCES, ...CLI_SOURCES], () => {
  // Turbopack reaches native modules through symbolic links, which packing drops.
  runNode(["node_modules/next/dist/bin/next", "build", "--webpack"], {
    quiet: true,
    env: { RUBRIC_PLAYGROUND_PACKED: "1" },
  });
  bundleCli("dist", '#!/usr/bin/env node\nprocess.env.RUBRIC_PLAYGROUND_PACKED = "1";');
});
