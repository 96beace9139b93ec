import { onTestFinished } from "vitest";
import type { PairContent } from "@/lib/dataset/pair";
import { SAMPLE_SET } from "@/lib/dataset/sample-set";
import { endpointChoice, type Role } from "@/lib/settings/model-choice";
import { addOwnPair } from "@/lib/store/datasets";
import { changeSettings } from "@/lib/store/settings";
import { type EndpointScript, startScriptedEndpoint } from "./scripted-endpoint";
import { temporaryStore } from "./temporary-store";

/**
 * A store with one pair, whose settings name the models "writer" and "judge" at an endpoint that
 * lists `models`. A test may replace `scripted.script` at any time.
 */
export async function playgroundStage(script: EndpointScript, models: string[] = []) {
  const scripted = { script };
  const endpoint = await startScriptedEndpoint((request) => scripted.script(request), { models });
  onTestFinished(endpoint.close);
  const store = temporaryStore();
  const choose = (role: Role, model: string) =>
    changeSettings(store, { [role]: endpointChoice(endpoint.baseUrl, model, role) });
  choose("writer", "writer");
  choose("judge", "judge");
  const pair = addOwnPair(store, SAMPLE_SET.splits.test[0] as PairContent);
  return { store, pair, scripted, choose, requests: endpoint.requests };
}
