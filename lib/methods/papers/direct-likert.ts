import { rateAll } from "../forms/rating";
import { worksheetMethod } from "../worksheet/worksheet";
import { PAPERS } from "./papers";

const TASK = "Rate the overall quality of the assistant's response to the conversation below.";

export const directLikert = worksheetMethod({
  name: "direct_likert",
  label: "Direct Likert",
  summary: "The judge rates each response's overall quality from 1 to 10, with no rubric.",
  paper: PAPERS.rar,
  sees: "conversation",
  estimate: ({ responses }) => ({ writer: 0, judge: responses }),
  score: async (sheet) => ({ scores: await rateAll(sheet, TASK) }),
});
