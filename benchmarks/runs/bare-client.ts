// The ceiling: requests of a judge's size, with nothing read from the replies or stored.
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import OpenAI from "openai";
import { CALLS, CONCURRENCY, printMeasurement, prose } from "./workload";

const [client, baseURL] = process.argv.slice(2);
const body = { model: "judge", messages: [{ role: "user" as const, content: prose(2400) }] };
const openai = new OpenAI({ baseURL, apiKey: "unused" });
const agent = new Agent({ keepAlive: true });

function call(): Promise<unknown> {
  if (client === "openai") return openai.chat.completions.create(body);
  return new Promise((resolve, reject) => {
    request(`${baseURL}/chat/completions`, { method: "POST", agent }, (reply) =>
      resolve(json(reply)),
    )
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}

await printMeasurement(async () => {
  let started = 0;
  const worker = async (): Promise<void> => {
    while (started++ < CALLS) await call();
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, worker));
  return CALLS;
});
agent.destroy();
