import { DEFAULT_PROMPTS } from "@/lib/episode/prompts";
import { METHODS } from "@/lib/methods/method-table";
import type { RunHeading } from "@/lib/run/run";
import { rubricStart } from "@/lib/run/run-marks";

export function methodLabel(method: string): string {
  const found = METHODS.find(({ description }) => description.name === method);
  return found?.description.label ?? method;
}

/** What may tell two runs of one method apart, the most telling first. */
const TRAITS: ((run: RunHeading) => string | undefined)[] = [
  ({ models }) => models.judge && `judge ${models.judge}`,
  ({ models }) => models.writer && `writer ${models.writer}`,
  rubricStart,
  ({ spec }) => spec.dataset.name,
  ({ spec }) => spec.split,
  ({ spec }) => (spec.hardOnly ? "hard pairs" : "all pairs"),
  ({ models, spec }) =>
    models.writer &&
    (spec.settings.prompts.writer === DEFAULT_PROMPTS.writer ? "default prompt" : "changed prompt"),
  ({ models, spec }) => models.writer && `${spec.settings.writerStyle ?? "default"} style`,
  ({ origin }) => (origin.kind === "evolution" ? origin.note : undefined),
  ({ origin }) => (origin.kind === "recording" ? "recorded" : "yours"),
];

/** The method's name, and the first thing that sets the run apart from others of that method. */
export function runLabel(run: RunHeading, all: RunHeading[]): string {
  const name = methodLabel(run.spec.method);
  const twins = all.filter(({ id, spec }) => id !== run.id && spec.method === run.spec.method);
  if (twins.length === 0) return name;
  const trait = TRAITS.find((of) => of(run) && twins.every((twin) => of(twin) !== of(run)));
  return `${name} (${trait?.(run) ?? run.id})`;
}
