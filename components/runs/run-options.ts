import { readTabDraft, writeTabDraft } from "@/components/data/use-tab-draft";
import type { Pair } from "@/lib/dataset/pair";

/** The tab's draft of the methods' options on the New run form. */
export const OPTIONS_DRAFT = "run-options";

/** By method, then by option. */
export function optionsIn(draft: string | null): Record<string, Record<string, unknown>> {
  return JSON.parse(draft ?? "{}");
}

/** An option that is one long text. */
export const RUBRIC_OPTION = "rubric";

/** Puts a rubric into the New run form. Gives the URL that runs it on the pair's split. */
export function prepareRubricRun({ datasetId, split }: Pair, rubric: string): string {
  const options = {
    ...optionsIn(readTabDraft(OPTIONS_DRAFT)),
    custom_rubric: { [RUBRIC_OPTION]: rubric },
  };
  writeTabDraft(OPTIONS_DRAFT, JSON.stringify(options));
  const params = new URLSearchParams({ dataset: datasetId, split, method: "custom_rubric" });
  return `/runs/new?${params}`;
}
