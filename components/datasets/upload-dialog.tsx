import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { LIMITS, tooLarge } from "@/lib/dataset/records/limits";
import type { Result } from "@/lib/result";
import { DATASETS_PATH } from "./use-datasets";

/** `fetch` reports no progress for an upload. Returns the way to stop it. */
function upload(
  file: File,
  onSent: (bytes: number) => void,
  onEnd: (result: Result<string>) => void,
): () => void {
  const request = new XMLHttpRequest();
  const failed = (): void =>
    onEnd({
      ok: false,
      error: "The upload failed. Check that this is a file and that the server is running.",
    });
  request.open("POST", `${DATASETS_PATH}/upload?${new URLSearchParams({ name: file.name })}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded }) => onSent(loaded);
  request.onload = () => (request.response ? onEnd(request.response) : failed());
  request.onerror = failed;
  if (file.size > LIMITS.fileBytes)
    onEnd({ ok: false, error: tooLarge("The file", LIMITS.fileBytes).message });
  else request.send(file);
  return () => request.abort();
}

/** `onClose` gets the import's id when the file has arrived. */
export function UploadDialog({
  file,
  onClose,
}: {
  file: File;
  onClose: (importId?: string) => void;
}): ReactNode {
  const [sent, setSent] = useState(0);
  const [error, setError] = useState<string>();
  const end = useEffectEvent((result: Result<string>) =>
    result.ok ? onClose(result.value) : setError(result.error),
  );
  useEffect(() => upload(file, setSent, (result) => end(result)), [file]);
  return (
    <Dialog
      title={<span className="wrap-anywhere">Uploading {file.name}</span>}
      onClose={() => onClose()}
    >
      {error ? (
        <Notice tone="bad">{error}</Notice>
      ) : (
        <Progress label="Upload" done={sent} total={file.size} />
      )}
    </Dialog>
  );
}
