import { expect, test } from "vitest";
import { madeRun, marginsOf, saveMadeRun } from "@/tests/support/made-run";
import { temporaryStore } from "@/tests/support/temporary-store";
import { runObservations } from "./rollouts";
import { requireRunWithRows } from "./runs";

test("a run that ends while its rows are read is not shown as finished with some of them", () => {
  const store = temporaryStore();
  saveMadeRun(store, madeRun("length", marginsOf("+"), { status: "running" }));
  const { run, rows } = requireRunWithRows(store, "length", () => {
    const early = runObservations(store, "length");
    saveMadeRun(store, madeRun("length", marginsOf("+-")));
    return early;
  });
  expect([run.status, rows.length]).toEqual(["running", 1]);
});
