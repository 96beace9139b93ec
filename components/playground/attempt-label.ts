import { type Attempt, type Bench, lineageOf } from "@/lib/playground/bench";
import { kindOf } from "@/lib/playground/standing";

export function attemptLabel(bench: Bench, attempt: Attempt): string {
  switch (kindOf(bench, attempt)) {
    case "phase1":
      return "Phase 1";
    case "reward":
      return "Phase 2";
    case "later_turn":
      return `Turn ${lineageOf(bench, attempt).length}`;
    case "by_hand":
      return "Edit by hand";
    case "rejudged":
      return "Judged again";
  }
}
