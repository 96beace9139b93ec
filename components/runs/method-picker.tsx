import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox, Field, Input, Textarea } from "@/components/ui/field";
import { type MethodDescription, SIGHTS } from "@/lib/methods/description";
import type { RunForm } from "./run-form";
import { RUBRIC_OPTION } from "./run-options";

/** The baselines that every dataset allows. */
const BASELINES = ["phase1_only", "no_rubric", "generic_rubric", "length", "random"];

function Options({ method, form }: { method: MethodDescription; form: RunForm }): ReactNode {
  const field = ([option, meaning]: [string, string]): ReactNode => {
    const props = {
      value: form.optionText(method.name, option),
      onChange: ({ target }: { target: { value: string } }) =>
        form.setOption(method.name, option, target.value),
    };
    return (
      <Field key={option} label={<code>{option}</code>} hint={meaning}>
        {option === RUBRIC_OPTION ? (
          <Textarea rows={5} {...props} />
        ) : (
          <Input placeholder="default" {...props} />
        )}
      </Field>
    );
  };
  const all = Object.entries(method.options);
  const optional = all.filter(([option]) => option !== RUBRIC_OPTION);
  return (
    <div className="flex flex-col gap-2 pl-5.5 empty:hidden">
      {all.filter(([option]) => option === RUBRIC_OPTION).map(field)}
      {optional.length > 0 && (
        <details
          open={optional.some(([option]) => form.optionText(method.name, option)) || undefined}
        >
          <summary className="text-xs text-muted">Options</summary>
          <div className="mt-1 flex flex-col gap-2">{optional.map(field)}</div>
        </details>
      )}
    </div>
  );
}

type Props = { methods: MethodDescription[]; form: RunForm };

export function MethodPicker({ methods, form }: Props): ReactNode {
  const ticked = form.request.methods.map(({ name }) => name);
  const tick = (names: string[]): void => form.set({ method: [...new Set(names)].join() });
  return (
    <Card
      title="Methods"
      actions={
        <Button variant="quiet" onClick={() => tick([...ticked, ...BASELINES])}>
          Add the baselines
        </Button>
      }
    >
      {Object.entries(SIGHTS).map(([sight, { label, meaning }]) => {
        const group = methods.filter(({ sees }) => sees === sight);
        if (group.length === 0) return null;
        return (
          <fieldset key={sight} className={sight === "feedback" ? "order-first" : undefined}>
            <legend className="text-xs font-semibold">
              {label} <span className="font-normal text-muted">{meaning}</span>
            </legend>
            <div className="mt-1.5 grid gap-x-6 gap-y-2 md:grid-cols-2">
              {group.map((method) => (
                <div key={method.name} className="flex flex-col gap-1">
                  <Checkbox
                    label={method.label}
                    hint={method.summary}
                    checked={ticked.includes(method.name)}
                    onChange={({ target }) =>
                      tick(
                        target.checked
                          ? [...ticked, method.name]
                          : ticked.filter((name) => name !== method.name),
                      )
                    }
                  />
                  {ticked.includes(method.name) && <Options method={method} form={form} />}
                </div>
              ))}
            </div>
          </fieldset>
        );
      })}
    </Card>
  );
}
