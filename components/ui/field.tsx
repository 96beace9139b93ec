import { clsx } from "clsx";
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useId } from "react";

const CONTROL =
  "min-w-0 rounded-md border border-line-strong bg-surface px-2 placeholder:text-muted disabled:opacity-50";

export function Input({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return <input className={clsx(CONTROL, "h-7", className)} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">): ReactNode {
  return <select className={clsx(CONTROL, "h-7 truncate", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactNode {
  return <textarea className={clsx(CONTROL, "py-1.5", className)} {...rest} />;
}

type FieldProps = {
  label: ReactNode;
  hint?: ReactNode;
  className?: string;
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
};

export function Field({ label, hint, className, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="text-xs font-medium">
        {label}
      </label>
      {cloneElement(children, { id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

type CheckboxProps = ComponentProps<"input"> & { label: ReactNode; hint?: ReactNode };

export function Checkbox({ label, hint, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className="flex items-start gap-2 has-disabled:text-muted">
      <input type="checkbox" className="mt-0.75 size-3.5 shrink-0" {...rest} />
      <span>
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}
