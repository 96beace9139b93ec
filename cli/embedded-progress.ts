import { embeddedStatus } from "@/lib/model/embedded/status";

const EVERY_MS = 2000;

const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

/** Tells standard error of the embedded model's download and conversion. Returns how to stop. */
export function watchEmbeddedModel(): () => void {
  const refusalsTold = new Set<string>();
  const timer = setInterval(() => {
    const { state, model, bytesDone, bytesTotal, refused } = embeddedStatus();
    for (const refusal of refused.filter((each) => !refusalsTold.has(each.model))) {
      refusalsTold.add(refusal.model);
      console.error(`note: ${refusal.model} could not be fetched: ${refusal.reason}`);
    }
    if (state !== "downloading" && state !== "converting") return;
    const size = bytesTotal > 0 ? `: ${megabytes(bytesDone)} of ${megabytes(bytesTotal)} MB` : "";
    const doing = state === "downloading" ? "Downloading" : "Converting";
    console.error(`${doing} ${model ?? "the embedded model"}, once${size}`);
  }, EVERY_MS).unref();
  return () => clearInterval(timer);
}
