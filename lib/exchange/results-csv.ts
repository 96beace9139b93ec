import { stringify } from "csv-stringify/sync";
import type { ExportedRollout } from "./result-line";

/** One line per rollout. A text that a spreadsheet could take for a formula gets a `'` first. */
export function* resultsCsv(
  rollouts: Iterable<ExportedRollout>,
  metricNames: string[],
): Generator<string> {
  let isFirst = true;
  for (const { row, completion, note } of rollouts) {
    const cells = {
      example_id: row.position,
      rollout: row.rollout,
      pair_id: row.pairId,
      conversation_id: row.conversationId,
      status: row.status,
      outcome: row.outcome,
      reward: row.reward,
      ...Object.fromEntries(metricNames.map((name) => [name, row.metrics[name]])),
      subset: row.subset,
      difficulty: row.difficulty,
      length_difference: row.lengthDifference,
      calls: row.cost.calls,
      input_tokens: row.cost.inputTokens,
      output_tokens: row.cost.outputTokens,
      score_source: row.expectedScore ? "expected" : "written",
      constrained: String(row.constrained),
      error: row.cause?.message,
      last_reply: completion?.findLast(({ role }) => role === "assistant")?.content,
      tags: note.tags.join("; "),
      note: note.text,
    };
    yield stringify([cells], {
      header: isFirst,
      bom: isFirst,
      escape_formulas: true,
      // A negative number starts like a formula, and must stay a number.
      cast: { number: (value) => ({ value: String(value), escape_formulas: false }) },
    });
    isFirst = false;
  }
}
