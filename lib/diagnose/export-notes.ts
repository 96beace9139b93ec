import { stringify } from "csv-stringify/sync";
import type { Pair } from "@/lib/dataset/pair";
import type { PairNote } from "./note";

/** `pair` is undefined when its dataset has been deleted. */
export type NotedPair = PairNote & { pair: Pair | undefined };

/** Each note with its pair, under names that an import recognises. CSV has no live formulas. */
export function exportNotes(notes: NotedPair[], format: "jsonl" | "csv"): string {
  const rows = notes.map(({ pairId, tags, text, pair }) => ({
    pair_id: pairId,
    tags,
    note: text,
    prompt: pair?.messages ?? null,
    chosen: pair?.chosen ?? null,
    rejected: pair?.rejected ?? null,
  }));
  if (format === "jsonl") return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  // Named, so that a file of no notes has its header too.
  const columns = ["pair_id", "tags", "note", "prompt", "chosen", "rejected"];
  return stringify(rows, { columns, header: true, bom: true, escape_formulas: true });
}
