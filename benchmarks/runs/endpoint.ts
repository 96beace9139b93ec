// The model, in a process of its own. It prints its base URL, then answers after a fixed latency.
import { startScriptedEndpoint } from "@/tests/support/scripted-endpoint";
import { LATENCY_MS, prose } from "./workload";

const [rubric, analysis] = [prose(600), prose(400)];
const endpoint = await startScriptedEndpoint(
  ({ model, index }) => ({
    delayMs: LATENCY_MS,
    // Every rubric differs, so that no revision shares its judgements with another.
    text:
      model === "writer"
        ? `<rubric>${index}. ${rubric}</rubric>`
        : `<analysis>${analysis}</analysis><score>${(index * 37) % 101}</score>`,
  }),
  { record: false },
);
console.log(endpoint.baseUrl);
