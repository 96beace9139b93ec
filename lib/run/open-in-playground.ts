import type { Episode } from "@/lib/episode/episode";
import { adoptEpisode } from "@/lib/playground/adopt-episode";
import { UserError } from "@/lib/result";
import { judgeKeyOf } from "@/lib/settings/judge-key";
import { changeBench } from "@/lib/store/benches";
import type { Store } from "@/lib/store/database";
import { requirePair } from "@/lib/store/require-pair";
import { getRollout, type RolloutPlace } from "@/lib/store/rollouts";
import { requireRunState } from "@/lib/store/runs";

/** Puts a rollout's episode or rubric, if it has one, into its pair's history. Gives the pair's id. */
export function openInPlayground(store: Store, runId: string, place: RolloutPlace): string {
  const { spec, models } = requireRunState(store, runId);
  const record = getRollout(store, runId, place);
  if (!record) throw new UserError("The run no longer has this rollout. It may be under retry.");
  const { id } = requirePair(store, record.row.pairId);
  const { episode: whole, phase } = record.evidence ?? {};
  const episode: Episode | undefined =
    whole ?? (phase && { phase1: phase, feedback: null, phase2: null, baseline: null });
  if (!episode) return id;
  const repeat = spec.rolloutsPerExample > 1 ? `, rollout ${place.rollout + 1}` : "";
  const provenance = {
    origin: `run ${runId}${repeat}`,
    writer: models.writer ?? null,
    judge: models.judge ? { key: judgeKeyOf(spec.settings), model: models.judge } : null,
  };
  changeBench(store, id, (bench) => adoptEpisode(bench, episode, provenance));
  return id;
}
