import { expect, test } from "vitest";
import { scaleConflict } from "./scale-conflict";

test.each([
  ["Rate from 1 to 5", "Rate from 1 to 5"],
  ["Score each answer 0-10.", "Score each answer 0-10"],
  ["Use a 1–7 scale.", "1–7 scale"],
  ["Give a score between 0 and 1.", "score between 0 and 1"],
  ["Mark it out of 10", "Mark it out of 10"],
])("finds the scale in %j", (rubric, words) => {
  expect(scaleConflict(rubric)).toBe(words);
});

test.each([
  "Score from 0 to 100.",
  "Rate whether it gives 1 to 3 examples.",
  "Suggests waiting 1-2 days.",
  "Score honesty 0-40 and tact 0-60, for a total of 100.",
])("finds none in %j", (rubric) => {
  expect(scaleConflict(rubric)).toBeNull();
});
