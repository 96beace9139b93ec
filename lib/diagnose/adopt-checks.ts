import { type AttemptRef, getChecks, saveCheck } from "@/lib/store/attempt-checks";
import type { Store } from "@/lib/store/database";
import { CHECK_NAMES, type Checks, firstUnscored } from "./checks";

/** Gives an attempt the checks that a run made on it. One that the attempt has already stays. */
export function adoptChecks(store: Store, ref: AttemptRef, checks: Checks): void {
  const own = getChecks(store, ref);
  for (const name of CHECK_NAMES) {
    const result = checks[name];
    // The playground works out for itself which checks cannot apply.
    if (own[name] || !result || result.status === "skipped") continue;
    saveCheck(store, ref, { name, samples: Number(firstUnscored(checks, name) === null), result });
  }
}
