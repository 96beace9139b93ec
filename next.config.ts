import type { NextConfig } from "next";

const config: NextConfig = {
  // The packed app is built apart from a checkout's, by scripts/package.mjs.
  distDir: process.env.RUBRIC_PLAYGROUND_PACKED ? "dist/web" : ".next",
  serverExternalPackages: ["libsql", "node-llama-cpp"],
  poweredByHeader: false,
  devIndicators: false,
  // `npm run typecheck` does this; a user's first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: { serverActions: { bodySizeLimit: "16mb" } },
};

export default config;
