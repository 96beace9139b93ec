import { hashOf } from "@/lib/hash";
import { seededRandom } from "@/lib/stats/seeded-random";
import { defineMethod, scored } from "../define-method";

export const random = defineMethod({
  name: "random",
  label: "Coin toss",
  summary:
    "A fair coin gives one response 100 and the other 0, which shows what chance looks like.",
  sees: "conversation",
  estimate: () => ({ writer: 0, judge: 0 }),
  async score({ pair, draw }) {
    // One coin for the pair. A coin for each response would tie half the time and win a quarter.
    const responses = [pair.chosen, pair.rejected].sort();
    const heads = seededRandom(hashOf([draw, pair.messages, responses]))() < 0.5;
    const chosen = Number(heads === pair.chosen < pair.rejected);
    const text = `The coin picked the ${chosen ? "chosen" : "rejected"} response.`;
    return scored(
      { chosen, rejected: 1 - chosen },
      { work: [{ kind: "text", title: "Toss", text }], fallbacks: [] },
    );
  },
});
