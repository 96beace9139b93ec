import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Field, Input } from "./field";
import { Notice } from "./notice";

type Props = {
  noun: string;
  name: string;
  hint?: string;
  maxLength?: number;
  onRename: (name: string) => Promise<void>;
  onClose: () => void;
};

export function RenameDialog({ noun, name, hint, maxLength, onRename, onClose }: Props): ReactNode {
  const [typed, setTyped] = useState(name);
  const saving = useMutation({ mutationFn: () => onRename(typed), onSuccess: onClose });
  return (
    <Dialog title={`Rename the ${noun}`} onClose={onClose}>
      <form className="flex flex-col gap-3" action={() => saving.mutate()}>
        <Field label="Name" hint={hint}>
          <Input
            autoFocus
            required
            maxLength={maxLength}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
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
