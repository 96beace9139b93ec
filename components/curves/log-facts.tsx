import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { removeLog, renameLog } from "@/app/curves/actions";
import { unwrap } from "@/components/data/fetch-json";
import { setUrlParams } from "@/components/data/use-url-params";
import { Facts } from "@/components/datasets/facts";
import { Button, buttonClass, IconButton } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { type Curve, meanRewardOf, notesOn } from "@/lib/exchange/logs/curve";
import { CURVES_PATH, rowNoun } from "./curves-view";
import { formatMetric } from "./format-metric";

type Change = "rename" | "delete";

function ChangeDialog({
  log,
  change,
  onClose,
}: {
  log: Curve;
  change: Change;
  onClose: () => void;
}): ReactNode {
  const client = useQueryClient();
  const isRename = change === "rename";
  const saving = useMutation({
    mutationFn: (form: FormData) =>
      unwrap(
        isRename ? renameLog({ id: log.id, name: String(form.get("name")) }) : removeLog(log.id),
      ),
    async onSuccess() {
      if (!isRename) setUrlParams(new URLSearchParams());
      await client.invalidateQueries({ queryKey: [CURVES_PATH] });
      onClose();
    },
  });
  return (
    <Dialog title={isRename ? "Rename the log" : "Delete the log?"} onClose={onClose}>
      <form className="flex flex-col gap-3" action={(form) => saving.mutate(form)}>
        {isRename ? (
          <Field label="Name">
            <Input autoFocus required name="name" maxLength={200} defaultValue={log.name} />
          </Field>
        ) : (
          <p className="wrap-anywhere">
            This removes <strong>{log.name}</strong> from Curves. What it was made from stays as it
            is.
          </p>
        )}
        {saving.error && <Notice tone="bad">{saving.error.message}</Notice>}
        <Button
          type="submit"
          variant={isRename ? "primary" : "danger"}
          className="self-end"
          busy={saving.isPending}
        >
          {isRename ? "Save" : "Delete it"}
        </Button>
      </form>
    </Dialog>
  );
}

export function LogFacts({ log }: { log: Curve }): ReactNode {
  const [change, setChange] = useState<Change>();
  const mean = meanRewardOf(log);
  return (
    <Card
      title={<span className="wrap-anywhere">{log.name}</span>}
      actions={
        <>
          {log.href ? (
            <Link href={log.href} prefetch={false} className={buttonClass()}>
              See its steps
            </Link>
          ) : (
            <IconButton label="Rename" icon={Pencil} onClick={() => setChange("rename")} />
          )}
          <IconButton label="Delete" icon={Trash2} onClick={() => setChange("delete")} />
        </>
      }
    >
      <Facts
        facts={{
          "Read as": log.format,
          Size: log.rows > 0 && formatCount(log.rows, rowNoun(log)),
          [log.reward === "reward" ? "Mean reward" : `Mean of ${log.reward}`]:
            mean !== null && formatMetric(mean),
          Environment: log.facts?.environment,
          Model: log.facts?.model,
          Judge: log.facts?.judge,
        }}
      />
      {notesOn(log).map((note) => (
        <Notice key={note} tone={log.href ? "neutral" : "warn"}>
          {note}
        </Notice>
      ))}
      {change && <ChangeDialog log={log} change={change} onClose={() => setChange(undefined)} />}
    </Card>
  );
}
