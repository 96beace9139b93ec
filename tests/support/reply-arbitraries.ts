import fc from "fast-check";

const prose = (...words: string[]) =>
  fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 8 }).map((all) => all.join(" "));

/** What a model says around its answer. It holds words of verdicts, and no verdict. */
export const chatter = prose(
  "Well,",
  "no",
  "yes",
  "from 1 to 10",
  "it's",
  "A",
  "B",
  "多谢",
  "$&",
).map((words) => `Note that ${words} is all.`);

/** Distinct criteria, with the characters that could end a string, a tag or a list. */
export const statements = fc.uniqueArray(
  prose("is", "a < b", '"safe"', "\\(x\\)", "{1}", "[0, 1)", "2.", "-", "no", "简洁").map(
    (words) => `The response ${words}.`,
  ),
  { minLength: 1, maxLength: 5 },
);

/** An answer alone, in a code fence, or amid chatter. */
export function wrapped(answer: fc.Arbitrary<string>): fc.Arbitrary<string> {
  return fc
    .tuple(answer, chatter)
    .chain(([text, said]) =>
      fc.constantFrom(text, `\`\`\`json\n${text}\n\`\`\``, `${said}\n${text}\n${said}`),
    );
}
