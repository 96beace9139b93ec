import { type ReactNode, useEffect, useEffectEvent, useState } from "react";

type Props = { onDrop: (files: File[]) => void; children: ReactNode };

/** Takes files dropped anywhere in the window, and shows its text while some are dragged over it. */
export function FileDrop({ onDrop, children }: Props): ReactNode {
  const [dragging, setDragging] = useState(false);
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // A drag that leaves one element for another has a related target; one that leaves the window has none.
    setDragging(
      event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null),
    );
    if (event.type === "drop") onDrop([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const stop = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => handle(event), { signal: stop.signal });
    }
    return () => stop.abort();
  }, []);
  return (
    dragging && (
      <p className="pointer-events-none fixed inset-3 z-50 grid place-items-center rounded-xl border-2 border-dashed border-accent bg-accent-soft/90 text-base font-medium text-accent">
        {children}
      </p>
    )
  );
}
