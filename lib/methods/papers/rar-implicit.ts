import { rateAll } from "../forms/rating";
import { numbered, tagged } from "../worksheet/responses";
import { worksheetMethod } from "../worksheet/worksheet";
import { PAPERS } from "./papers";
import { RAR_OPTIONS, rarRubric } from "./rar-rubric";

const TASK =
  "Rate the assistant's response to the conversation below by the criteria taken together. A criterion with a larger weight matters more, and a negative weight marks a pitfall.";

export const rarImplicit = worksheetMethod({
  name: "rar_implicit",
  label: "RaR implicit",
  summary:
    "The judge reads a list of weighted criteria and gives each response one rating from 1 to 10.",
  paper: PAPERS.rar,
  sees: "responses",
  options: RAR_OPTIONS,
  estimate: ({ responses }) => ({ writer: 1, judge: responses }),
  async score(sheet, options) {
    const { criteria, title, callId } = await rarRubric(sheet, options);
    const rows = criteria.map(({ text, weight }) => [text, { value: weight }]);
    sheet.show({ kind: "table", title, callId, columns: ["Criterion", "Weight"], rows });
    const list = numbered(criteria.map(({ text, weight }) => `${text} (weight: ${weight})`));
    return { scores: await rateAll(sheet, TASK, [tagged("criteria", list)]) };
  },
});
