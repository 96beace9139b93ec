import { Play, RotateCcw, Square, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { cancel, remove, resume } from "@/app/runs/actions";
import { unwrap } from "@/components/data/fetch-json";
import { Button, IconButton } from "@/components/ui/button";
import { DeleteDialog } from "@/components/ui/delete-dialog";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { type RunView, useRunAction } from "./run-data";

export function RunActions({ run, breakdown, isResumable }: RunView): ReactNode {
  const { id, status, limits } = run;
  const router = useRouter();
  const [isDeleting, setDeleting] = useState(false);
  const [cancelling, resuming] = [useRunAction(cancel), useRunAction(resume)];
  const error = cancelling.error ?? resuming.error;
  const { maxCalls, maxTokens } = limits;
  const isCapped = maxCalls !== null || maxTokens !== null;
  const goOn = (): void => resuming.mutate({ id, maxCalls, maxTokens });
  const onDelete = (): Promise<void> => unwrap(remove({ id })).then(() => router.push("/runs"));
  const canResume = isResumable && status !== "running" && status !== "finished";
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {status === "running" && (
        <Button icon={Square} busy={cancelling.isPending} onClick={() => cancelling.mutate({ id })}>
          Cancel
        </Button>
      )}
      {canResume && (
        <Button variant="primary" icon={Play} busy={resuming.isPending} onClick={goOn}>
          {isCapped ? "Resume for as much again" : "Resume"}
        </Button>
      )}
      {canResume && isCapped && (
        <Button onClick={() => resuming.mutate({ id, maxCalls: null, maxTokens: null })}>
          Resume with no cap
        </Button>
      )}
      {isResumable && status === "finished" && breakdown.retryable > 0 && (
        <Button icon={RotateCcw} busy={resuming.isPending} onClick={goOn}>
          Retry {formatCount(breakdown.retryable, "failure")}
        </Button>
      )}
      {status !== "running" && run.origin.kind !== "recording" && (
        <IconButton label="Delete the run" icon={Trash2} onClick={() => setDeleting(true)} />
      )}
      {isDeleting && (
        <DeleteDialog noun="run" onDelete={onDelete} onClose={() => setDeleting(false)}>
          Its results go. The models’ replies stay in the store, where a new run can reuse them.
        </DeleteDialog>
      )}
    </>
  );
}
