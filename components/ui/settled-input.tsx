import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Input } from "./field";

const PAUSE_MS = 200;

type Props = Omit<ComponentProps<"input">, "value"> & {
  value: string;
  onSettle: (text: string) => void;
};

/** Reports its text once the typing pauses, and follows `value` whenever nothing is being typed. */
export function SettledInput({ value, onSettle, ...rest }: Props): ReactNode {
  const [draft, setDraft] = useState<string>();
  const settle = useEffectEvent(onSettle);
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => settle(draft), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return (
    <Input
      {...rest}
      value={draft ?? value}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={() => {
        if (draft !== undefined && draft !== value) onSettle(draft);
        setDraft(undefined);
      }}
    />
  );
}
