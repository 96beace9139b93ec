import { type Attempt, type Bench, lineageOf } from "@/lib/playground/bench";
import { kindOf } from "@/lib/playground/standing";

/** What a diagnosis calls an attempt, in mid-sentence. Only the episode's own is "Phase 2". */
export function attemptName(bench: Bench, attempt: Attempt): string {
  return {
    phase1: "Phase 1",
    reward: "Phase 2",
    later_turn: `Turn ${lineageOf(bench, attempt).length}`,
    by_hand: "the hand edit",
    rejudged: "the re-judged rubric",
  }[kindOf(bench, attempt)];
}
