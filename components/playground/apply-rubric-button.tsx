import { ListChecks } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { prepareRubricRun } from "@/components/runs/run-options";
import { Button } from "@/components/ui/button";
import { useWorkbench } from "./workbench-context";

/** Takes the latest rubric on screen to a new run. */
export function ApplyRubricButton(): ReactNode {
  const router = useRouter();
  const { pair, bench } = useWorkbench();
  const phase = bench.drafts[2].text.trim() ? 2 : 1;
  const rubric = bench.drafts[phase].text.trim();
  if (!rubric) return null;
  return (
    <Button
      variant="quiet"
      icon={ListChecks}
      title={`Set up a run that scores every pair with the Phase ${phase} rubric`}
      onClick={() => router.push(prepareRubricRun(pair, rubric))}
    >
      Apply to the split
    </Button>
  );
}
