import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { remove, rename } from "@/app/datasets/actions";
import { unwrap } from "@/components/data/fetch-json";
import { changeUrlParams, setUrlParams } from "@/components/data/use-url-params";
import { Button, buttonClass } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { Dataset } from "@/lib/dataset/dataset";
import { filterToParams, type PairFilter } from "@/lib/dataset/pair-filter";
import { DATASETS_PATH } from "./use-datasets";

type Props = { dataset: Dataset; onClose: () => void };

export function RenameDialog({ dataset, onClose }: Props): ReactNode {
  const client = useQueryClient();
  const [name, setName] = useState(dataset.name);
  const saving = useMutation({
    mutationFn: () => unwrap(rename({ id: dataset.id, name })),
    async onSuccess() {
      // The URL may have named it by its old name.
      changeUrlParams({ dataset: dataset.id });
      await client.invalidateQueries({ queryKey: [DATASETS_PATH] });
      onClose();
    },
  });
  return (
    <Dialog title="Rename the dataset" onClose={onClose}>
      <form className="flex flex-col gap-3" action={() => saving.mutate()}>
        <Field label="Name" hint="Runs and the command line find the dataset by this name.">
          <Input
            autoFocus
            required
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
        {saving.error && <Notice tone="bad">{saving.error.message}</Notice>}
        <Button type="submit" variant="primary" className="self-end" busy={saving.isPending}>
          Save
        </Button>
      </form>
    </Dialog>
  );
}

const FORMATS = [
  { format: "jsonl", label: "JSON Lines", about: "Exact, and can be imported again." },
  {
    format: "csv",
    label: "CSV",
    about: "For spreadsheets. A cell that could run as a formula starts with an apostrophe.",
  },
];

export function ExportDialog({
  dataset,
  filter,
  onClose,
}: Props & { filter: PairFilter }): ReactNode {
  const params = filterToParams(filter);
  return (
    <Dialog title="Export" onClose={onClose}>
      <p>
        {params.size > 1
          ? "The pairs that pass the current filters."
          : `All ${formatCount(dataset.pairs, "pair")}.`}
      </p>
      {FORMATS.map(({ format, label, about }) => (
        <div key={format} className="flex items-center gap-3">
          <a
            download
            href={`${DATASETS_PATH}/export?${params}&format=${format}`}
            className={`${buttonClass()} w-28`}
          >
            {label}
          </a>
          <p className="text-muted">{about}</p>
        </div>
      ))}
    </Dialog>
  );
}

export function DeleteDialog({ dataset, onClose }: Props): ReactNode {
  const client = useQueryClient();
  const deleting = useMutation({
    mutationFn: () => unwrap(remove(dataset.id)),
    async onSuccess() {
      await client.invalidateQueries({ queryKey: [DATASETS_PATH] });
      setUrlParams(new URLSearchParams());
    },
  });
  return (
    <Dialog title="Delete the dataset?" onClose={onClose}>
      <p className="wrap-anywhere">
        This removes <strong>{dataset.name}</strong> and its {formatCount(dataset.pairs, "pair")}.{" "}
        {dataset.source.kind === "own"
          ? "They exist nowhere else, so export them first if you may want them."
          : "Work on these pairs cannot be opened until you import the same data again."}
      </p>
      {deleting.error && <Notice tone="bad">{deleting.error.message}</Notice>}
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Keep it</Button>
        <Button variant="danger" busy={deleting.isPending} onClick={() => deleting.mutate()}>
          Delete it
        </Button>
      </div>
    </Dialog>
  );
}
