import type { ReactNode } from "react";
import type { GET } from "@/app/internal/playground/pair/route";
import type { OutputOf } from "@/components/data/fetch-json";
import type { SettingsView } from "@/components/data/use-settings";
import { Notice } from "@/components/ui/notice";
import { episodeOf } from "@/lib/playground/standing";
import { DetailTabs } from "./detail-tabs";
import { EmbeddedNotice } from "./embedded-notice";
import { FeedbackCard } from "./feedback-card";
import { PairCards } from "./pair-cards";
import { Phase1Card } from "./phase1-card";
import { Phase2Card } from "./phase2-card";
import { RewardCard } from "./reward-card";
import { type Neighbours, Toolbar } from "./toolbar";
import { useBench } from "./use-bench";
import { WorkbenchContext, type WorkbenchValue } from "./workbench-context";

type Props = OutputOf<typeof GET> & Neighbours & { settings: SettingsView };

export function Workbench({
  pair,
  letters,
  dataset,
  view,
  settings,
  ...neighbours
}: Props): ReactNode {
  const controls = useBench(pair.id, view);
  const { baselineModelName } = settings.settings;
  const value: WorkbenchValue = {
    ...controls,
    ...settings,
    pair,
    dataset,
    episodeFor: (attempt) =>
      episodeOf(controls.bench, attempt, { details: pair.details, baselineModelName }),
  };
  return (
    <WorkbenchContext value={value}>
      <div className="flex flex-col gap-2.5 p-3 pb-2 xl:h-[calc(100%-2.25rem)] xl:min-h-170">
        <Toolbar label={`${letters.chosen} > ${letters.rejected}`} {...neighbours} />
        {controls.fault && (
          <Notice tone="bad" onRetry={controls.fault.retry}>
            {controls.fault.message} Your text is kept.
          </Notice>
        )}
        <EmbeddedNotice />
        <PairCards key={`pair ${pair.id}`} letters={letters} />
        <div
          key={pair.id}
          className="grid min-h-0 flex-1 gap-2.5 sm:grid-cols-2 xl:grid-cols-4 xl:grid-rows-1"
        >
          <Phase1Card />
          <FeedbackCard />
          <Phase2Card />
          <RewardCard />
        </div>
      </div>
      <DetailTabs />
    </WorkbenchContext>
  );
}
