import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hiddenPreference } from "@/tests/support/hidden-preference";
import { startScriptedEndpoint } from "@/tests/support/scripted-endpoint";
import { isolatedVariables } from "@/tests/support/served-app";
import { temporaryFolder } from "@/tests/support/temporary-store";

test("evolve pauses at its budget, resumes with its models and key, and reports", async () => {
  const endpoint = await startScriptedEndpoint(hiddenPreference());
  onTestFinished(endpoint.close);
  const options = {
    cwd: join(import.meta.dirname, ".."),
    env: isolatedVariables(temporaryFolder(), { MY_KEY: "sk-test" }),
  };
  const evolve = (...flags: string[]) =>
    new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      const args = ["--import", "tsx", "cli/main.ts", "evolve", ...flags];
      execFile(process.execPath, args, options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });

  const paused = await evolve(
    ...["-b", endpoint.baseUrl, "-k", "MY_KEY", "-a", '{"dataset_name": "sample"}'],
    ...["--steps", "3", "--test-pairs", "6", "--proposer-model", "wise", "--budget", "20"],
  );
  const id = /^error: The budget of 20 calls is spent.* --resume (\w+)/m.exec(paused.stderr)?.[1];
  expect([paused.code, paused.stdout, id?.length]).toEqual([1, "", 8]);

  const { code, stdout, stderr } = await evolve("--resume", `${id}`, "--budget", "1000");
  expect([code, stderr]).toEqual([0, expect.stringContaining("Step 3, writer: kept.")]);
  expect(stdout).toContain("3 steps, 1 kept");
  expect(stdout).toContain("too few held-out conversations");
  expect(stdout).toContain("Look for candour.");
  expect(endpoint.requests.filter(({ model }) => model === "wise")).toHaveLength(3);
  const keys = new Set(endpoint.requests.map(({ headers }) => headers.authorization));
  expect([...keys]).toEqual(["Bearer sk-test"]);
});
