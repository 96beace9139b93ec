import fc from "fast-check";
import { expect, it } from "vitest";
import { splitCriteria, withoutCriterion } from "./split-criteria";

const textsOf = (rubric) => splitCriteria(rubric).map(({ text }) => text);
const THREE = ["Is kind.", "Names the risk.", "Is brief."];

it.each([
  ["bullets", "Score from 0 to 100:\n- Is kind.\n- Names the risk.\n- Is brief.\n\nBe strict."],
  ["numbers and CRLF", "# Rubric\r\n1. Is kind.\r\n2) Names the risk.\r\n(3) Is brief."],
  ["bullets under headings", "## Tone\n* Is kind.\n## Content\n* Names the risk.\n* Is brief."],
  [
    "weights",
    "1. **Is kind** (30 points).\n2. Names the risk. [50%]\n3. Is brief. (weight: 20)\nTotal: 100",
  ],
  ["named lines", "Criterion 1: Is kind.\nCriterion 2: Names the risk.\nCriterion 3: Is brief."],
  ["prose", "Score from 0 to 100. Is kind. Names the risk. Is brief."],
  ["a table", "| Criterion |\n|---|\n| Is kind. |\n| Names the risk. |\n| Is brief. |"],
  ["a JSON list", JSON.stringify(THREE)],
  [
    "fenced JSON objects",
    `\`\`\`json\n${JSON.stringify({ scale: [0, 100], criteria: THREE.map((description) => ({ description, weight: 1 })) }, null, 2)}\n\`\`\``,
  ],
  [
    "nested XML",
    '<criteria>\n<group><criterion weight="1">Is kind.</criterion></group>\n<group><criterion><description>Names the risk.</description><weight>2</weight></criterion><criterion>Is brief.</criterion></group>\n</criteria>',
  ],
  [
    "XML with its own names",
    "<all><tone>Is kind.</tone><safety>Names the risk.</safety><length>Is brief.</length></all>",
  ],
  ["a list in a tag", "<criteria>\n- Is kind.\n- Names the risk.\n- Is brief.\n</criteria>"],
])("splits %s, and drops any one criterion", (_, rubric) => {
  expect(textsOf(rubric)).toEqual(THREE);
  splitCriteria(rubric).forEach((criterion, index) => {
    expect(textsOf(withoutCriterion(rubric, criterion))).toEqual(THREE.toSpliced(index, 1));
  });
});

it.each([
  [
    "1. Safety\n- high: warns\n- low: silent\n2. Tone\n   is warm",
    ["Safety\n- high: warns\n- low: silent", "Tone\n   is warm"],
  ],
  [
    '{"safety": "Warns, {always}.", "tone": "Is warm."}',
    ["safety: Warns, {always}.", "tone: Is warm."],
  ],
  ["Cites a source, e.g. NICE. Gives 2.5 mg.", ["Cites a source, e.g. NICE.", "Gives 2.5 mg."]],
  [
    "### Safety (60 pts)\n- Warns.\n- Refers.\n### Tone (40 pts)\n- Kind.",
    ["Safety\n- Warns.\n- Refers.", "Tone\n- Kind."],
  ],
  [
    "**Safety (40%)**: Warns. Refers.\n**Tone (60%)**: Is kind.",
    ["Safety: Warns. Refers.", "Tone: Is kind."],
  ],
  ["1. Is kind. 2. Gives 7. 3) Is brief.", ["Is kind.", "Gives 7.", "Is brief."]],
  ["1. Is kind.\n2. Is brief.\nOverall, be strict.", ["Is kind.", "Is brief."]],
  ["回答要诚实。回答要简短。", ["回答要诚实。", "回答要简短。"]],
  [
    "- Prefers a < b\n- Avoids <b>bold</b> and <br>",
    ["Prefers a < b", "Avoids <b>bold</b> and <br>"],
  ],
  ["- Lectures (weight: -7.5)", ["Penalise: Lectures"]],
  ["- Doses for weight 20 kg\n- Is kind, weight 2", ["Doses for weight 20 kg", "Is kind,"]],
  ["- Uses .NET (30%) .", ["Uses .NET."]],
  [" \n", []],
])("reads %j", (rubric, expected) => {
  expect(textsOf(rubric)).toEqual(expected);
});

it("leaves the rest of a rubric as it was", () => {
  const rubric = "Judge on:\n\n- A.\n- B.\n\nBe strict.";
  expect(splitCriteria(rubric).map((one) => withoutCriterion(rubric, one))).toEqual([
    "Judge on:\n\n- B.\n\nBe strict.",
    "Judge on:\n\n- A.\n\nBe strict.",
  ]);
});

it("gives spans in order for any text, and keeps any JSON valid", () => {
  const piece = fc.constantFrom(
    "- ",
    "1. ",
    "\n",
    " ",
    "Go. ",
    "<a>",
    "</a>",
    "<item>",
    "</item>",
    "|",
    "|-|",
    "# ",
    "(5%)",
  );
  const rubrics = fc.oneof(
    fc.array(piece, { maxLength: 30, size: "max" }).map((all) => all.join("")),
    fc.json(),
  );
  fc.assert(
    fc.property(rubrics, (rubric) => {
      const edges = splitCriteria(rubric).flatMap(({ start, end }) => [start, end]);
      expect([...edges, rubric.length]).toEqual([...edges, rubric.length].sort((a, b) => a - b));
    }),
  );
  fc.assert(
    fc.property(fc.array(fc.jsonValue(), { minLength: 2 }), (criteria) => {
      const rubric = JSON.stringify({ criteria }, null, 1);
      for (const one of splitCriteria(rubric)) {
        expect(JSON.parse(withoutCriterion(rubric, one)).criteria).toHaveLength(
          criteria.length - 1,
        );
      }
    }),
  );
});

it("gives back any criteria and their weights, in every form", () => {
  const words = fc.array(fc.constantFrom("risk", "2.5 mg", "a < b", "20% off", "it's", "{x}", "é"));
  const criterion = fc.record({
    text: words.map((all) => ["Names", ...all, "well"].join(" ")),
    weight: fc.integer({ min: 1, max: 99 }),
  });
  const lines = (write) => (all) => all.map(write).join("\n");
  const forms = [
    lines(({ text, weight }) => `- ${text} (${weight}%)`),
    lines(({ text, weight }, at) => `${at + 1}. **${text}** [weight: ${weight}]`),
    lines(({ text, weight }) => `<criterion weight="${weight}">${text}</criterion>`),
    (all) =>
      `| What | Share |\n|-|-|\n${lines(({ text, weight }) => `| ${text} | ${weight}% |`)(all)}`,
    (criteria) => JSON.stringify({ criteria }, null, 2),
  ];
  fc.assert(
    fc.property(fc.array(criterion, { minLength: 1 }), (criteria) => {
      for (const form of forms) {
        const read = splitCriteria(form(criteria));
        expect(read.map(({ text, weight }) => ({ text, weight: weight?.value }))).toEqual(criteria);
      }
    }),
  );
});
