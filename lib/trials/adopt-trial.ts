import { adoptEpisode } from "@/lib/playground/adopt-episode";
import { UserError } from "@/lib/result";
import { changeBench } from "@/lib/store/benches";
import type { Store } from "@/lib/store/database";
import { getTrial } from "@/lib/store/method-trials";

/** Puts a trial's rubrics and judgements into the pair's editors and history. */
export function adoptTrial(store: Store, pairId: string, method: string): void {
  const trial = getTrial(store, pairId, method);
  const { episode, phase } = trial?.result ?? {};
  const shown =
    episode ?? (phase && { phase1: phase, feedback: null, phase2: null, baseline: null });
  if (!trial || !shown) throw new UserError(`${method} has no rubric to open on this pair.`);
  const { writer = null, judge } = trial.models;
  const provenance = {
    writer,
    judge: judge ? { key: trial.judgeKey, model: judge } : null,
    origin: method,
  };
  changeBench(store, pairId, (bench) => adoptEpisode(bench, shown, provenance));
}
