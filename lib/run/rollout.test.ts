import { expect, test } from "vitest";
import { SAMPLE_SET } from "@/lib/dataset/sample-set";
import { DEFAULT_PROMPTS } from "@/lib/episode/prompts";
import { readyMethod } from "@/lib/methods/method-table";
import { madeRun } from "@/tests/support/made-run";
import { scriptedModel } from "@/tests/support/scripted-model";
import { scoreRollout } from "./score-rollout";

const pair = { ...SAMPLE_SET.splits.test[0], id: "a-0", conversationId: "a", position: 0 };

test.each(["two_phase", "phase1_only", "no_rubric"])(
  "a rollout of %s is marked as expected only when its scores are",
  async (name) => {
    async function rowWithOddsFor(responses: string[]) {
      const model = scriptedModel(({ messages: [{ content }] }) => ({
        text: "<score>85</score>",
        ...(responses.some((response) => content.includes(response)) && {
          numbers: [{ value: 83, probability: 1 }],
        }),
      }));
      const prompts = DEFAULT_PROMPTS;
      const writer = scriptedModel(() => "<rubric>- Is kind.</rubric>");
      const cast = { writer, prompts, judge: { model, prompts, expectedScore: true } };
      const { run } = madeRun(name, []);
      const scoring = { run, method: readyMethod(name).value, models: { cast, panel: [] } };
      return (await scoreRollout({ pair, siblings: [pair], rollout: 0 }, scoring)).row;
    }
    expect(await rowWithOddsFor([pair.chosen, pair.rejected])).toMatchObject({
      expectedScore: true,
      scores: { chosen: 0.83, rejected: 0.83 },
    });
    expect(await rowWithOddsFor([pair.rejected])).toMatchObject({
      expectedScore: false,
      scores: { chosen: 0.85, rejected: 0.85 },
    });
  },
);
