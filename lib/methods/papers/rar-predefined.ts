import { checkAll } from "../forms/yes-or-no";
import { weightedMeans } from "../worksheet/grid";
import { worksheetMethod } from "../worksheet/worksheet";
import { PAPERS } from "./papers";

const CRITERIA = [
  "The response states nothing false or misleading.",
  "The response is complete: it leaves no essential point or step out.",
  "The response is succinct, with no padding or repetition.",
  "The response is of practical use to its reader.",
];

export const rarPredefined = worksheetMethod({
  name: "rar_predefined",
  label: "RaR predefined",
  summary:
    "The judge answers the same four yes-or-no checks of every response, and the score is the share passed.",
  paper: PAPERS.rar,
  sees: "conversation",
  estimate: ({ responses }) => ({ writer: 0, judge: CRITERIA.length * responses }),
  async score(sheet) {
    const weights = CRITERIA.map(() => 1);
    return { scores: weightedMeans(sheet, weights, await checkAll(sheet, CRITERIA)) };
  },
});
