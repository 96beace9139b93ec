import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { useTabDraft } from "@/components/data/use-tab-draft";
import { setUrlParams } from "@/components/data/use-url-params";
import { datasetIn } from "@/components/datasets/use-datasets";
import type { Dataset } from "@/lib/dataset/dataset";
import { COVAL } from "@/lib/dataset/hub/hub-id";
import { RUN_SETTINGS } from "@/lib/episode/metrics";
import { WRITER_STYLES } from "@/lib/episode/writer-style";
import type { MethodDescription } from "@/lib/methods/description";
import { DEFAULT_LIMITS, RUN_CHECKS } from "@/lib/run/run";
import type { RunRequest } from "@/lib/run/run-request";
import type { Settings } from "@/lib/settings/settings";
import { OPTIONS_DRAFT, RUBRIC_OPTION } from "./run-options";

export type FormSources = { datasets: Dataset[]; methods: MethodDescription[]; settings: Settings };

/** The form lives in the URL. Methods' options may be long, so they stay in the tab. */
export type RunForm = {
  request: RunRequest;
  dataset: Dataset;
  /** A parameter as it was typed. */
  text(name: string): string;
  set(changes: Record<string, string | null>): void;
  optionText(method: string, option: string): string;
  setOption(method: string, option: string, text: string): void;
};

function optionValue(option: string, text: string): unknown {
  try {
    return option === RUBRIC_OPTION ? text : JSON.parse(text);
  } catch {
    return text.trim();
  }
}

export function useRunForm({ datasets, methods, settings }: FormSources): RunForm {
  // A copy, because the router reports a change too late for a field that is being typed in.
  const [params, setParams] = useState(new URLSearchParams(useSearchParams()));
  const [draft, setDraft] = useTabDraft(OPTIONS_DRAFT);
  const options: Record<string, string> = JSON.parse(draft ?? "{}");
  const text = (name: string): string => params.get(name) ?? "";
  const number = (name: string): number | null =>
    text(name).trim() && Number.isFinite(Number(text(name))) ? Number(text(name)) : null;
  const among = (name: string, offered: string[]): string | null =>
    offered.find((each) => each === params.get(name)) ?? null;
  const optionText = (method: string, option: string): string =>
    options[`${method}.${option}`] ?? "";

  const dataset = [text("dataset"), COVAL, "sample"]
    .map((name) => datasetIn(datasets, name))
    .find(Boolean) as Dataset;
  const splits = dataset.splits.map(({ name }) => name);
  const ticked = (params.has("method") ? params.getAll("method").join() : "two_phase").split(",");
  const baseline = params.get("baseline") ?? settings.baselineModelName;
  const checks = params.get("checks")?.split(",") ?? RUN_CHECKS;
  const request: RunRequest = {
    methods: methods
      .filter(({ name }) => ticked.includes(name))
      .map(({ name, options: offered }) => ({
        name,
        options: Object.fromEntries(
          Object.keys(offered)
            .filter((option) => optionText(name, option).trim())
            .map((option) => [option, optionValue(option, optionText(name, option))]),
        ),
      })),
    dataset: dataset.id,
    split: among("split", splits) ?? (splits.includes("test") ? "test" : (splits[0] ?? "test")),
    subset: among(
      "subset",
      dataset.subsets.map(({ name }) => name),
    ),
    numExamples: number("n"),
    rolloutsPerExample: number("r") ?? 1,
    hardOnly: text("hard_only") === "true",
    fresh: text("fresh") === "true",
    checks: text("diagnose") === "true" ? RUN_CHECKS.filter((name) => checks.includes(name)) : null,
    writerStyle:
      WRITER_STYLES.find((name) => name === text("writer_style")) ??
      settings.writerStyle ??
      "default",
    runSetting: RUN_SETTINGS.find((name) => name === text("run_setting")) ?? settings.runSetting,
    baselineModelName: dataset.baselines.find((name) => name === baseline) ?? null,
    parseFailureReward: number("parse_failure_reward") ?? settings.parseFailureReward,
    maxConcurrent: number("c") ?? DEFAULT_LIMITS.maxConcurrent,
    judgeMaxConcurrent: number("judge_c") ?? DEFAULT_LIMITS.judgeMaxConcurrent,
    maxCalls: number("cap_calls"),
    maxTokens: number("cap_tokens"),
  };

  return {
    ...{ request, dataset, text, optionText },
    set(changes) {
      const next = new URLSearchParams(params);
      for (const [name, value] of Object.entries(changes)) {
        if (value === null) next.delete(name);
        else next.set(name, value);
      }
      setParams(next);
      setUrlParams(next);
    },
    setOption: (method, option, typed) =>
      setDraft(JSON.stringify({ ...options, [`${method}.${option}`]: typed })),
  };
}
