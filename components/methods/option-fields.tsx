import type { ReactNode } from "react";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import type { OptionField } from "@/lib/methods/description";

type Props = {
  fields: OptionField[];
  /** Read once: the fields keep what is typed, valid or not. */
  initial: Record<string, unknown>;
  onChange(option: string, value: unknown): void;
};

function typedValue(type: string, text: string): unknown {
  if (type === "array") return text.split(",").flatMap((item) => item.trim() || []);
  return type === "string" || text.trim() === "" ? text : Number(text);
}

/** A method's own options, under the names that the command line uses. */
export function OptionFields({ fields, initial, onChange }: Props): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      {fields.map(({ name, meaning, type, choices }) => {
        const label = <span className="font-mono text-xs font-medium">{name}</span>;
        const value = initial[name];
        if (type === "boolean") {
          return (
            <Checkbox
              key={name}
              label={label}
              hint={meaning}
              defaultChecked={value === true}
              onChange={({ target }) => onChange(name, target.checked)}
            />
          );
        }
        const control = {
          defaultValue: [value].flat().join(", "),
          onChange: ({ target }: { target: { value: string } }) =>
            onChange(name, typedValue(type, target.value)),
        };
        return (
          <Field key={name} label={label} hint={meaning}>
            {choices ? (
              <Select {...control}>
                {choices.map((choice) => (
                  <option key={choice}>{choice}</option>
                ))}
              </Select>
            ) : (
              <Input
                {...control}
                maxLength={2000}
                type={["integer", "number"].includes(type) ? "number" : "text"}
                placeholder={type === "array" ? "Names, with commas between" : undefined}
              />
            )}
          </Field>
        );
      })}
    </div>
  );
}
