import Link from "next/link";
import type { ReactNode } from "react";
import { useSettings } from "@/components/data/use-settings";
import { EmbeddedProgress } from "@/components/settings/embedded-progress";
import { formatBytes } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { useWorkbench } from "./workbench-context";

/** Says what the embedded model is doing, and that a small one is a weak judge. */
export function EmbeddedNotice(): ReactNode {
  const { settings, names, embedded, activity } = useWorkbench();
  const preparing = ["downloading", "converting"].includes(embedded.status.state);
  useSettings({ watch: preparing || activity?.doing === "connecting" });
  if (preparing) return <EmbeddedProgress status={embedded.status} />;
  if (settings.judge.preset !== "embedded") return null;

  const choice = embedded.choices.find(({ model }) => model === settings.judge.model);
  const size = choice?.bytes ? ` (about ${formatBytes(choice.bytes)})` : "";
  return (
    <Notice tone="warn">
      {choice && !choice.onDisk
        ? `The first step downloads the embedded model${size} and runs it on this machine.`
        : `${names.judge.split("/").at(-1)} runs on this machine.`}{" "}
      A small model is a weak judge.{" "}
      <Link href="/settings#judge" prefetch={false} className="font-semibold underline">
        Connect a strong one
      </Link>
    </Notice>
  );
}
