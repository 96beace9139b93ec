import { useEffect, useEffectEvent, useState } from "react";

/** Takes files dropped anywhere in the window, and says whether some are being dragged over it. */
export function useFileDrop(onDrop: (files: File[]) => void): boolean {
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
  return dragging;
}
