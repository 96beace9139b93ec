import { z } from "zod";
import { jsonRoute } from "@/app/internal/json-route";
import { pairedSteps } from "@/lib/evolve/paired-steps";
import { statusOf } from "@/lib/evolve/status";
import { figuresAgainst } from "@/lib/evolve/step-summary";
import { appStore } from "@/lib/store/app-store";
import { requireEvolution } from "@/lib/store/evolutions";

export const GET = jsonRoute(z.object({ id: z.string() }), ({ id }) => {
  const stored = requireEvolution(appStore(), id);
  const { settings, worker: _, connection: __, ...evolution } = stored;
  const policy = evolution.heldOut?.policy;
  return {
    ...evolution,
    status: statusOf(stored),
    starting: { writer: settings.prompts.writer, policy: evolution.plan.policyPrompt },
    steps: pairedSteps(appStore(), id),
    policyFigures: policy && {
      starting: figuresAgainst(policy.starting, policy.evolved),
      evolved: figuresAgainst(policy.evolved, policy.starting),
    },
  };
});
