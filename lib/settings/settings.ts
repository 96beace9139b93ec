import { z } from "zod";
import { RUN_SETTINGS } from "@/lib/episode/metrics";
import { DEFAULT_PROMPTS, type Prompts, promptProblem } from "@/lib/episode/prompts";
import type { RewardRule } from "@/lib/episode/score-episode";
import { WRITER_STYLES, type WriterStyle } from "@/lib/episode/writer-style";
import { defaultEmbeddedModel } from "@/lib/model/embedded/catalogue";
import { readBaseUrl } from "@/lib/model/endpoint/base-url";
import { judgeBeside, type ModelChoice, presetChoice, type Role } from "./model-choice";
import { PRESET_NAMES } from "./presets";
import { judgeNamedIn, type Variables, writerNamedIn } from "./variables";

export const modelChoiceSchema = z
  .object({
    preset: z.enum(PRESET_NAMES),
    baseUrl: z.string().max(2000),
    model: z.string().trim().max(500),
    temperature: z.number().min(0).max(2).nullable(),
    topP: z.number().gt(0).max(1).nullable(),
    maxTokens: z.number().int().min(1).nullable(),
    extra: z.record(z.string(), z.unknown()),
    constrain: z.boolean(),
    timeoutSeconds: z.number().positive().max(86_400),
  })
  .transform((choice, context): ModelChoice => {
    if (choice.preset === "embedded") return { ...choice, baseUrl: "" };
    const url = readBaseUrl(choice.baseUrl);
    if (url.ok) return { ...choice, baseUrl: url.value };
    context.addIssue({ code: "custom", message: url.error });
    return z.NEVER;
  });

const promptSchema = (name: keyof Prompts) =>
  z
    .string()
    .max(100_000, "A prompt may have 100,000 characters at most.")
    .superRefine((template, context) => {
      const message = promptProblem(name, template);
      if (message) context.addIssue({ code: "custom", message });
    })
    .optional();

/** What the user changed. Whatever is absent or null follows the variables, then the defaults. */
export const savedSettingsSchema = z
  .object({
    writer: modelChoiceSchema.nullable(),
    judge: modelChoiceSchema.nullable(),
    expectedScore: z.boolean().nullable(),
    prompts: z.object({
      writer: promptSchema("writer"),
      feedback: promptSchema("feedback"),
      judge: promptSchema("judge"),
      baseline: promptSchema("baseline"),
    }),
    writerStyle: z.enum(WRITER_STYLES),
    runSetting: z.enum(RUN_SETTINGS),
    baselineModelName: z.string().max(500).nullable(),
    parseFailureReward: z.number(),
  })
  .partial();

export type SavedSettings = z.infer<typeof savedSettingsSchema>;

/** Everything that decides which calls an episode makes. */
export type CastSettings = Record<Role, ModelChoice> & {
  expectedScore: boolean;
  prompts: Prompts;
  writerStyle?: WriterStyle;
};

export type Settings = CastSettings & RewardRule & { baselineModelName: string | null };

/** The environment's own. */
export const DEFAULT_REWARD = {
  runSetting: "rupo_pointwise_advantage",
  baselineModelName: null,
  parseFailureReward: 0,
} as const satisfies Partial<Settings>;

export function resolveSettings(saved: SavedSettings, variables: Variables): Settings {
  const writer = saved.writer ??
    writerNamedIn(variables) ?? {
      ...presetChoice("embedded", "writer"),
      model: defaultEmbeddedModel(),
    };
  const judge = saved.judge ?? judgeBeside(writer, judgeNamedIn(variables));
  const { prompts = {} } = saved;
  return {
    writer,
    judge,
    expectedScore: saved.expectedScore ?? judge.preset === "embedded",
    prompts: {
      writer: prompts.writer ?? DEFAULT_PROMPTS.writer,
      feedback: prompts.feedback ?? DEFAULT_PROMPTS.feedback,
      judge: prompts.judge ?? DEFAULT_PROMPTS.judge,
      baseline: prompts.baseline ?? DEFAULT_PROMPTS.baseline,
    },
    writerStyle: saved.writerStyle ?? "default",
    runSetting: saved.runSetting ?? DEFAULT_REWARD.runSetting,
    baselineModelName: saved.baselineModelName ?? DEFAULT_REWARD.baselineModelName,
    parseFailureReward: saved.parseFailureReward ?? DEFAULT_REWARD.parseFailureReward,
  };
}
