import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Notice } from "./notice";

type Props = {
  noun: string;
  onDelete: () => Promise<void>;
  onClose: () => void;
  /** What goes, and what stays. */
  children: ReactNode;
};

export function DeleteDialog({ noun, onDelete, onClose, children }: Props): ReactNode {
  const deleting = useMutation({ mutationFn: onDelete });
  return (
    <Dialog title={`Delete the ${noun}?`} onClose={onClose}>
      <p className="wrap-anywhere">{children}</p>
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
