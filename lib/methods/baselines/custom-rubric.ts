import { z } from "zod";
import { defineMethod } from "../define-method";
import { scoreWithRubric } from "../phase-result";

const WANTED = "give the rubric's text.";

export const customRubric = defineMethod({
  name: "custom_rubric",
  label: "Your rubric",
  summary: "A rubric that you wrote serves every conversation.",
  sees: "conversation",
  needs: "A rubric of your own",
  options: { rubric: z.string(WANTED).trim().min(1, WANTED).describe("The rubric's text.") },
  estimate: ({ responses }) => ({ writer: 0, judge: responses }),
  score: (rollout, { rubric }) => scoreWithRubric(rubric, rollout),
});
