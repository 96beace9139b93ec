import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browser.mjs";

export default defineConfig({
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  // A journey that passes only the second time is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: launchOptions(),
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "scripted", testDir: "tests/browser" },
    { name: "real-model", testDir: "tests/real-model", timeout: 600_000 },
    { name: "package", testDir: "tests/package", timeout: 900_000 },
  ],
});
