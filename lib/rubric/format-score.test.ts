import { expect, test } from "vitest";
import cases from "@/tests/fixtures/rubric-format.json";
import { rubricFormatScore } from "./format-score";

// The expected values come from running verifiers' own XMLParser.
test.each(cases)("scores $completion as verifiers does", ({ completion, format_score }) => {
  expect(rubricFormatScore(completion)).toBe(format_score);
});
