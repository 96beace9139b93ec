import { expect, test } from "vitest";
import { madeRun } from "@/tests/support/made-run";
import { estimateInWords, reportOf } from "./run-report";

test("a report names the reward's rule, and a baseline only where one is used", () => {
  const reportOn = (method: string) => reportOf(madeRun(method, [0.2]).run, []);
  expect(reportOn("two_phase")).toMatch(/^baseline +the judge.*\nrun_setting +\w+_advantage$/m);
  expect(reportOn("length")).not.toMatch(/baseline|run_setting/);
});

test.each([
  [{ hardOnly: true, numExamples: 9, shard: { index: 1, count: 2 } }, ["shards"]],
  [{ hardOnly: true, numExamples: -1, shard: { index: 1, count: 2 } }, null],
  [{ checks: ["noise"] }, ["diagnose_checks"]],
])("the estimate for %j warns of %j", (spec, subjects) => {
  const estimate = { pairs: 1, conversations: 1, calls: 0, inputTokens: 0, outputTokens: 0 };
  const words = estimateInWords(madeRun("two_phase", [], { spec }).run.spec, estimate);
  expect(words.match(/(?<=^warning: )\w+/gm)).toEqual(subjects);
});
