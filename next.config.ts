import type { NextConfig } from "next";

const config: NextConfig = {
  serverExternalPackages: ["libsql", "node-llama-cpp"],
  poweredByHeader: false,
  devIndicators: false,
  // `npm run typecheck` does this; a user's first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: { serverActions: { bodySizeLimit: "16mb" } },
};

export default config;
