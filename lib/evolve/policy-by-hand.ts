import { randomUUID } from "node:crypto";
import type { ChatModel } from "@/lib/model/chat-model";
import { storedCallLog } from "@/lib/store/calls";
import type { Store } from "@/lib/store/database";
import { requirePair } from "@/lib/store/require-pair";
import { currentSettings } from "@/lib/store/settings";
import { connectPlayers } from "./connect-players";
import { conversationOf } from "./train-data";
import { type PolicyAttempt, rewardPolicy } from "./try-policy";

/** A new answer each time, under one rubric for the conversation, so that attempts compare. */
export async function tryPolicyByHand(
  store: Store,
  { pairId, systemPrompt }: { pairId: string; systemPrompt: string },
): Promise<PolicyAttempt> {
  const conversation = conversationOf([requirePair(store, pairId)]);
  const settings = currentSettings(store);
  const ownModels = { policyModel: null, proposerModel: null };
  const players = await connectPlayers(settings, ownModels, { log: storedCallLog(store) });
  const policy: ChatModel = {
    identity: players.policy.identity,
    complete: (request, options) =>
      players.policy.complete({ ...request, draw: randomUUID() }, options),
  };
  const arena = {
    ...players,
    policy,
    prompts: { writer: settings.prompts.writer, policy: systemPrompt },
    parseFailureReward: settings.parseFailureReward,
    options: { draw: "by-hand" },
  };
  return rewardPolicy(arena, conversation);
}
