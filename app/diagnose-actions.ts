"use server";

import { z } from "zod";
import { answer } from "@/app/answer";
import { CHECK_NAMES, type CheckName } from "@/lib/diagnose/checks";
import type { Note } from "@/lib/diagnose/note";
import { noteSchema } from "@/lib/diagnose/note-schema";
import { checksRunningOn, startChecks } from "@/lib/diagnose/start-checks";
import { embeddedChoices } from "@/lib/model/embedded/catalogue";
import { type Result, UserError } from "@/lib/result";
import { appStore } from "@/lib/store/app-store";
import type { AttemptRef } from "@/lib/store/attempt-checks";
import { changeNote } from "@/lib/store/notes";
import { requirePair } from "@/lib/store/require-pair";
import { currentSettings } from "@/lib/store/settings";

const pairId = z.string().max(200);
const attemptSchema = z.object({ pairId, attempt: z.number().int() });
const startSchema = attemptSchema.extend({
  checks: z.array(z.enum(CHECK_NAMES)).max(CHECK_NAMES.length),
  secondModel: z.string().trim().max(500),
});

/** Starts the checks, which the screen then polls. An empty `secondModel` is the writer's. */
export async function beginChecks(
  input: AttemptRef & { checks: CheckName[]; secondModel: string },
): Promise<Result<void>> {
  return answer(startSchema, input, ({ checks, secondModel, ...ref }) => {
    // An embedded model's name may be a path, which the browser must not choose.
    const isEmbedded = currentSettings(appStore()).judge.preset === "embedded";
    if (
      isEmbedded &&
      secondModel &&
      !embeddedChoices().some(({ model }) => model === secondModel)
    ) {
      throw new UserError("The second judge is not among the models that the server offers.");
    }
    startChecks(appStore(), ref, { checks, secondModel }).catch(console.error);
  });
}

export async function cancelChecks(input: AttemptRef): Promise<Result<void>> {
  return answer(attemptSchema, input, (ref) => {
    for (const { controller } of checksRunningOn(ref)) controller.abort();
  });
}

export async function saveNote(input: { pairId: string } & Partial<Note>): Promise<Result<Note>> {
  return answer(noteSchema.partial().extend({ pairId }), input, ({ pairId: id, ...change }) =>
    changeNote(appStore(), requirePair(appStore(), id).id, change),
  );
}
