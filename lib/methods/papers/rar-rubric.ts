import { z } from "zod";
import { type Count, countText, countUpTo, grammarOf, listOf } from "../forms/grammar";
import { arrayIn, numberIn } from "../forms/read-json";
import { datasetCriteria, readList } from "../forms/read-list";
import type { Form } from "../worksheet/ask";
import { taggedResponses } from "../worksheet/responses";
import type { Worksheet } from "../worksheet/worksheet";
import { maxCriteriaOption, writeCriteria } from "../worksheet/write-criteria";

/** A weight is a number, or a category's name. It is null where the writer gave a plain list. */
type Written = { text: string; weight: number | string | null };
export type RarCriterion = { text: string; weight: number | string };

export const RAR_OPTIONS = {
  max_criteria: maxCriteriaOption(20),
  use_dataset_rubric: z
    .boolean()
    .default(true)
    .describe("Use the dataset's rubric where it has one, and do not ask the writer."),
};

const itemSchema = z.object({
  description: z.string().trim().min(1),
  weight: z.union([z.number(), z.string()]).default(1),
});

function rubricForm(count: Count): Form<Written[]> {
  return {
    grammar: grammarOf(
      `root ::= "[" ${listOf("item", ",\n", count)} "]"`,
      String.raw`item ::= "{\"title\": \"" phrase "\", \"description\": \"" (merit | pitfall) "}"`,
      String.raw`merit ::= ("Essential" | "Important" | "Optional") ": " statement "\", \"weight\": " [1-5]`,
      String.raw`pitfall ::= "Pitfall: " statement "\", \"weight\": -" [12]`,
    ),
    read(answer) {
      const items = z.array(itemSchema).min(1).safeParse(arrayIn(answer)).data;
      if (items) {
        return {
          ok: true,
          value: items.map(({ description, weight }) => ({
            text: description,
            weight: numberIn(weight) ?? weight,
          })),
        };
      }
      const list = readList(answer);
      return list.ok
        ? { ok: true, value: list.value.map((text) => ({ text, weight: null })) }
        : list;
    },
  };
}

/** The rubric of Rubrics as Rewards. `callId` is null for the dataset's own. */
export async function rarRubric(
  sheet: Worksheet,
  options: z.output<z.ZodObject<typeof RAR_OPTIONS>>,
): Promise<{ criteria: RarCriterion[]; title: string; callId: string | null }> {
  const given = options.use_dataset_rubric ? datasetCriteria(sheet.details) : [];
  if (given.length > 0) return { criteria: given, title: "The dataset's criteria", callId: null };

  const count = countUpTo(options.max_criteria, 7);
  const prompt = `Here is a conversation, and some responses to it of unknown quality. They show what answers look like: do not copy from them.

${sheet.conversation}

${taggedResponses(sheet.samples)}

Write ${countText(count)} criteria for grading any response. Whoever applies one will see only that criterion and the response, so it must make sense by itself. Open each description with its category and a colon: Essential, Important, Optional or Pitfall. Word a pitfall as something that a good response avoids, so that "yes" is always the good answer. Weigh a pitfall -1 or -2, and the others from 1 to 5.

Reply with nothing but a JSON array of objects with the fields "title", "description" and "weight".`;
  const { criteria, callId } = await writeCriteria(
    sheet,
    { prompt, form: rubricForm(count) },
    count.most,
  );
  if (criteria.some(({ weight }) => weight === null)) {
    sheet.fallBack("The writer gave a plain list instead of JSON, so every written weight is 1.");
  }
  return {
    criteria: criteria.map(({ text, weight }) => ({ text, weight: weight ?? 1 })),
    title: "Criteria",
    callId,
  };
}
