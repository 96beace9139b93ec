import { LIMITS, tooLarge } from "@/lib/dataset/records/limits";
import { KNOWN_LOG_FILES, logFilesAmong, logFilesIn } from "@/lib/exchange/logs/log-files";
import type { Result } from "@/lib/result";
import { CURVES_PATH } from "./curves-view";

export type UploadProgress = { name: string; sent: number; size: number };

type Watch = { signal: AbortSignal; onProgress: (progress: UploadProgress) => void };

const nameOf = (file: File): string => file.webkitRelativePath || file.name;

/** Gives the stored log's id. `fetch` would report no progress. */
function upload(
  file: File,
  beside: string | null,
  { signal, onProgress }: Watch,
): Promise<Result<string>> {
  const name = nameOf(file);
  return new Promise((resolve) => {
    const fail = (why: string): void => resolve({ ok: false, error: `${name}: ${why}` });
    if (signal.aborted) return fail("Cancelled.");
    if (file.size > LIMITS.fileBytes) return fail(tooLarge("The file", LIMITS.fileBytes).message);
    const request = new XMLHttpRequest();
    request.open(
      "POST",
      `${CURVES_PATH}/upload?${new URLSearchParams({ name, ...(beside && { beside }) })}`,
    );
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => onProgress({ name, sent: loaded, size: file.size });
    request.onloadend = () =>
      request.response
        ? resolve(request.response)
        : fail(
            "The upload failed. For a folder, use “Import a folder”; else check that the server is running.",
          );
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** Stores picked files, or the logs in a picked folder. One file's failure does not stop the rest. */
export async function uploadLogs(
  files: File[],
  watch: Watch,
): Promise<{ ids: string[]; errors: string[] }> {
  const names = files.map(nameOf);
  const groups = files[0]?.webkitRelativePath
    ? logFilesIn(names)
    : logFilesAmong([...new Set(names)]);
  const named = (name: string): File[] => files.filter((file) => nameOf(file) === name);
  const ids: string[] = [];
  const errors =
    groups.length > 0 ? [] : [`The folder holds no ${KNOWN_LOG_FILES}. Import the file itself.`];
  for (const { main, companions } of groups) {
    for (const file of named(main)) {
      const stored = await upload(file, null, watch);
      if (!stored.ok) {
        errors.push(stored.error);
        continue;
      }
      ids.push(stored.value);
      // Among namesakes, nothing says whose metadata is whose.
      for (const companion of named(main).length > 1 ? [] : companions.flatMap(named)) {
        const attached = await upload(companion, stored.value, watch);
        if (!attached.ok) errors.push(attached.error);
      }
    }
  }
  return { ids, errors };
}
