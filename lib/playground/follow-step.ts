import type { Pair } from "@/lib/dataset/pair";
import { messageOf, type Result } from "@/lib/result";
import { getBench } from "@/lib/store/benches";
import type { Store } from "@/lib/store/database";
import { activityOn, type BenchView } from "./activity";
import type { Step } from "./bench";
import { startStep } from "./start-step";

export type BenchUpdate = Omit<BenchView, "bench"> & Partial<BenchView>;

const FRAME_MS = 50;

/** Starts a step and streams its progress. The step goes on when the reader leaves. */
export function followStep(
  store: Store,
  pair: Pair,
  step: Step,
): ReadableStream<Result<BenchUpdate>> {
  let reader: ReadableStreamDefaultController<Result<BenchUpdate>> | null = null;
  let changed = true;
  let sentVersion = -1;
  const finished = startStep(store, pair, step, () => {
    changed = true;
  });

  function send(): void {
    try {
      const bench = getBench(store, pair.id);
      const update = { ...activityOn(pair.id), ...(bench.version > sentVersion && { bench }) };
      reader?.enqueue({ ok: true, value: update });
      sentVersion = bench.version;
    } catch (error) {
      reader?.enqueue({ ok: false, error: messageOf(error) });
    }
    changed = false;
  }

  const frames = setInterval(() => changed && send(), FRAME_MS);
  void finished
    .catch((error: unknown) => reader?.enqueue({ ok: false, error: messageOf(error) }))
    .finally(() => {
      clearInterval(frames);
      send();
      reader?.close();
    });

  return new ReadableStream({
    start(controller) {
      reader = controller;
      send();
    },
    cancel() {
      reader = null;
    },
  });
}
