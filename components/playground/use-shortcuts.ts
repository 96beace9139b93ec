import { useEffect, useEffectEvent } from "react";

export type Shortcut = "judge" | "episode" | "cancel" | "next" | "previous";

function shortcutOf(event: KeyboardEvent, typing: boolean): Shortcut | null {
  const command = event.metaKey || event.ctrlKey;
  if (command && event.key === "Enter") return event.shiftKey ? "episode" : "judge";
  if (event.altKey && event.key === "ArrowDown") return "next";
  if (event.altKey && event.key === "ArrowUp") return "previous";
  if (event.key === "Escape") return "cancel";
  if (typing || command || event.altKey) return null;
  if (event.key === "j") return "next";
  return event.key === "k" ? "previous" : null;
}

export function useShortcuts(handlers: Record<Shortcut, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target instanceof Element ? event.target : null;
    if (event.defaultPrevented || target?.closest("[role=dialog], select")) return;
    const typing = target?.closest("input:not([type=radio]), textarea, [contenteditable]");
    const shortcut = shortcutOf(event, Boolean(typing));
    if (!shortcut) return;
    event.preventDefault();
    handlers[shortcut]();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
