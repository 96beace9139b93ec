import type { Plan } from "./plan";

export type Actor = "writer" | "policy";

/** EvoLM's alternation: T policy steps, then T writer steps, on one counter from 1. */
export function actorAt(step: number, alternate: number | null): Actor {
  if (alternate === null) return "writer";
  return Math.floor((step - 1) / alternate) % 2 === 0 ? "policy" : "writer";
}

export function scheduleOf({ steps, alternate }: Pick<Plan, "steps" | "alternate">): Actor[] {
  return Array.from({ length: steps }, (_, index) => actorAt(index + 1, alternate));
}
