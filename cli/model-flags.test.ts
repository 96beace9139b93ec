import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readArguments } from "@/lib/run/arguments";
import { temporaryFolder } from "@/tests/support/temporary-store";
import { withConfigFiles } from "./config-files";
import { resolveModelFlags } from "./model-flags";

const [HERE, THERE] = ["http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"];

const resolve = (flags, given = {}, variables = {}) =>
  resolveModelFlags(flags, readArguments(given).args, {}, { KEY: "a", OTHER: "b", ...variables });

test("sampling flags are the writer's, -S wins, and the judge has its own", () => {
  const { writer, judge } = resolve(
    {
      ...{ apiBaseUrl: `${HERE}/`, model: "m", maxTokens: 50, temperature: 0.9 },
      samplingArgs: { temperature: 0.2, seed: 1, extra_body: { top_k: 5 } },
    },
    { judge_sampling_args: { top_p: 0.5 } },
  ).settings;
  expect(writer).toMatchObject({ baseUrl: HERE, maxTokens: 50, temperature: 0.2, topP: null });
  expect(writer.extra).toEqual({ seed: 1, top_k: 5 });
  expect(judge).toMatchObject({ baseUrl: HERE, model: "m", temperature: null, topP: 0.5 });
});

test("with no endpoint anywhere the model is the embedded one", () => {
  expect(resolve({ grammar: false }).settings).toMatchObject({
    writer: { preset: "embedded", constrain: false },
    judge: { preset: "embedded", constrain: false },
    expectedScore: true,
  });
});

test.each([
  [{}, {}, "KEY"],
  [{ judge_base_url: THERE }, {}, undefined],
  [{ judge_base_url: THERE, judge_api_key_var: "OTHER" }, {}, "OTHER"],
  [{ judge_base_url: THERE }, { JUDGE_API_KEY_VAR: "OTHER" }, "OTHER"],
  [{ judge_base_url: HERE }, { JUDGE_BASE_URL: THERE, JUDGE_API_KEY_VAR: "OTHER" }, "KEY"],
])("a key goes only to its own endpoint: %o %o", (given, variables, judge) => {
  const { keyVariables } = resolve({ apiBaseUrl: HERE, apiKeyVar: "KEY" }, given, variables);
  expect(keyVariables).toEqual({ writer: "KEY", judge });
});

test("an unset variable is named, and a key given in its place is not repeated", () => {
  expect(() => resolve({ apiKeyVar: "UNSET" })).toThrow("-k names the variable UNSET");
  expect(() => resolve({}, { judge_api_key_var: "sk-secret123" })).toThrow(
    /^(?!.*secret).*not the key/,
  );
});

test.each([
  [{ hard_olny: true }, "two_phase", /^Unknown argument hard_olny\./],
  [{ run_setting: "best" }, "two_phase", /^run_setting: .*rupo_pointwise/],
  [{ rubric: "x" }, "length", /^Unknown argument rubric/],
  [{}, "lenght", /^There is no method "lenght"/],
  [{}, "custom_rubric", /give the rubric's text/],
])("%o for %s is refused by name", (given, method, message) => {
  expect(() => readArguments(given, method)).toThrow(message);
});

test("later files override earlier ones, flags override both, and tables merge", () => {
  const file = (name, text) => {
    const path = join(temporaryFolder(), name);
    writeFileSync(path, text);
    return path;
  };
  const base = file(
    "base.toml",
    '\uFEFFmodel = "a"\r\nnum_examples = -1\r\n[env_args]\r\nx = 1\r\ny = 1',
  );
  const more = file("more.json", '{"model": "b", "max_tokens": 9, "env_args": {"y": 2, "z": 2}}');
  expect(withConfigFiles([base, more], { maxTokens: 5, envArgs: { z: 3 } })).toEqual({
    ...{ model: "b", numExamples: -1, maxTokens: 5 },
    ...{ envArgs: { x: 1, y: 2, z: 3 }, samplingArgs: {} },
  });
  const wide = file("wide.toml", Buffer.from('\uFEFFmodel = "é"', "utf16le"));
  expect(withConfigFiles([wide], {}).model).toBe("é");
  expect(() => withConfigFiles([file("bad.toml", "modle = 1")], {})).toThrow(
    /bad.toml: Unknown setting modle/,
  );
});
