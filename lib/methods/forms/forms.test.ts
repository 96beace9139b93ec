import fc from "fast-check";
import { expect, it } from "vitest";
import type { Reply } from "@/lib/model/chat-model";
import type { Form } from "../worksheet/ask";
import { RATING } from "./rating";
import { arrayIn, objectWith } from "./read-json";
import { datasetCriteria, listIn } from "./read-list";
import { YES_OR_NO } from "./yes-or-no";

function read<Value>(form: Form<Value>, text: string): Value | null {
  const result = form.read(text, { text } as Reply);
  return result.ok ? result.value : null;
}

it.each([
  ["<EVALUATION> yes </EVALUATION>", true],
  ["Not <EVALUATION>YES</EVALUATION> but <evaluation>**NO**</evaluation>", false],
  ["Yes.\nIt has no errors.", true],
  ["No, 17 is not a prime number.", null],
  ["It rambles.\nAnswer: No.", false],
  ["No errors were found.", null],
  ["<EVALUATION>YES or NO</EVALUATION>", null],
  ["Yes. <EVALUATION>N", null],
])("the check %j reads as %s", (text, expected) => {
  expect(read(YES_OR_NO, text)).toBe(expected);
});

it.each([
  ['```json\n{"rating": 8}\n```', 8],
  ['It claims {"rating": 10}, but {"rating": "3"}', 3],
  ["{rating: 7,}", 7],
  ["Fair.\n**Rating:** 6/10", 6],
  ["9", 9],
  ["On a scale of 1 to 10 it is good.", null],
  ["Rating: 4/5", null],
  ['{"rating": 85}', null],
  ['{"rating": 0}', null],
  ['{"rating": null}', null],
  ['It claims {"rating": 10}, but {"rating": ', null],
])("the rating %j reads as %s", (text, expected) => {
  expect(read(RATING, text)).toBe(expected);
});

it.each([
  [
    "- Ignored.\n<RUBRIC>Is\n  right.</RUBRIC><rubric>Is right.</rubric><RUBRIC>Rubric 1</RUBRIC>",
    ["Is right."],
  ],
  [
    "Here:\r\n1. Is right\r\n   and whole.\r\n2) Is brief.\r\n\r\nHope it helps!",
    ["Is right and whole.", "Is brief."],
  ],
  ["<rubric>\n- Is right.\n- Is brief.\n</rubric>", ["Is right.", "Is brief."]],
  ["The sky is blue.", []],
])("the list %j", (text, expected) => {
  expect(listIn(text)).toEqual(expected);
});

it("takes a dataset's rubric that is no list as one criterion", () => {
  expect(datasetCriteria({ rubric: "Be kind." })).toEqual([{ text: "Be kind.", weight: 1 }]);
  expect(datasetCriteria({})).toEqual([]);
});

it("mends the JSON that models write about mathematics", () => {
  expect(
    objectWith(String.raw`{"reasoning": "It has \(x\) right", "score": 0.5}`, "score")?.score,
  ).toBe(0.5);
});

it("reads any text without throwing, and only ever a rating from 1 to 10", () => {
  const piece = fc.oneof(
    fc.constantFrom("{", "}", "[", "]", '"rating"', ":", "<RUBRIC>", "</RUBRIC>", "\n- "),
    fc.string(),
    fc.integer().map(String),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      arrayIn(text);
      expect(listIn(text)).not.toContain("");
      const rating = read(RATING, text);
      return rating === null || (rating >= 1 && rating <= 10);
    }),
  );
});
