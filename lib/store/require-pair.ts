import type { Pair } from "@/lib/dataset/pair";
import { UserError } from "@/lib/result";
import type { Store } from "./database";
import { getPair } from "./pairs";

export function requirePair(store: Store, id: string): Pair {
  const pair = getPair(store, id);
  if (!pair) throw new UserError("There is no such pair. Its dataset may have been deleted.");
  return pair;
}
