import type { DatasetSource } from "@/lib/dataset/dataset";
import { jsonText, scalarText } from "@/lib/dataset/layouts/cells";
import type { Choices } from "@/lib/dataset/layouts/fields";
import { openPairReader } from "@/lib/dataset/pair-reader";
import type { PairSource } from "@/lib/dataset/pair-source";
import type { Watch } from "@/lib/dataset/progress";
import type { ReadingPlan } from "@/lib/dataset/reading-plan";
import { type Scan, scanPairs } from "@/lib/dataset/scan-pairs";
import { type FileKind, openLog } from "@/lib/exchange/logs/open-log";
import type { Store } from "@/lib/store/database";
import { findDataset } from "@/lib/store/datasets";

const SHOWN_ROWS = 3;
const SHOWN_CHARACTERS = 140;

/** What an import would store. It has a `question` or a `scan`, never both. */
export type Preview = Omit<ReadingPlan, "sample" | "encoded"> & {
  name: string;
  source: DatasetSource;
  /** The first rows' cells, shortened, in the order of `columns`. */
  cells: string[][];
  scan?: Scan;
  /** The name of the dataset that already holds these very pairs. */
  storedAs?: string;
};

const FOR_CURVES: Partial<Record<FileKind, string>> = {
  log: "a training log",
  results: "an evaluation's results",
  comparison: "a comparison of policies",
  metadata: "an evaluation's metadata",
};

/** Only advice, since a dataset with odd column names may have a `step` or a `reward` too. */
async function wrongScreenAdvice({ files: [file] }: PairSource): Promise<string> {
  const log = file && (await openLog(file.path).catch(() => undefined));
  const what = log && FOR_CURVES[log.kind];
  return what ? `This looks like ${what}: take it to the Curves screen. ` : "";
}

export async function previewSource(
  store: Store,
  source: PairSource,
  choices: Choices,
  watch: Watch,
): Promise<Preview> {
  const reader = await openPairReader(source, choices, watch.signal);
  const { sample, encoded, ...plan } = reader.plan;
  if (plan.question?.about === "columns") {
    plan.question.text = (await wrongScreenAdvice(source)) + plan.question.text;
  }
  const scan = plan.question ? undefined : await scanPairs(reader, watch);
  const shortened = (cell: unknown): string =>
    (scalarText(cell) ?? jsonText(cell) ?? "").slice(0, SHOWN_CHARACTERS);
  return {
    ...plan,
    name: source.name,
    source: source.source,
    cells: sample
      .slice(0, SHOWN_ROWS)
      .map((row) => plan.columns.map((column) => shortened(row[column]))),
    scan,
    storedAs: scan && findDataset(store, scan.id)?.name,
  };
}
