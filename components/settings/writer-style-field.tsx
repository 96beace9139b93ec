import type { ReactNode } from "react";
import { type SettingsView, useChangeSettings } from "@/components/data/use-settings";
import { Checkbox } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";

/** Saved as soon as it is changed. */
export function WriterStyleField({ settings }: Pick<SettingsView, "settings">): ReactNode {
  const change = useChangeSettings();
  const style = change.isPending ? change.variables.writerStyle : settings.writerStyle;
  return (
    <>
      <Checkbox
        label="Ask the writer for general criteria"
        hint="The feedback asks for criteria that suit any response. A revision that still quotes a response or names a label is sent back once, which costs one more call."
        checked={style === "general"}
        onChange={({ target }) =>
          change.mutate({ writerStyle: target.checked ? "general" : "default" })
        }
      />
      {change.error && <Notice tone="bad">{change.error.message}</Notice>}
    </>
  );
}
