import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{app,cli,components,lib,tests}/**/*.test.ts"],
    setupFiles: ["tests/support/seed.ts"],
    testTimeout: 60_000,
    maxWorkers: 2,
  },
});
