"use client";

import type { ReactNode } from "react";
import { type SettingsView, useSettings } from "@/components/data/use-settings";
import { useDatasets } from "@/components/datasets/use-datasets";
import { Page } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { EstimateCard } from "./estimate-card";
import { MethodPicker } from "./method-picker";
import { useMethods } from "./run-data";
import { EpisodeFields, LimitFields, PairFields } from "./run-fields";
import { type FormSources, useRunForm } from "./run-form";

type Props = Omit<FormSources, "settings"> & { view: SettingsView };

function Form({ datasets, methods, view }: Props): ReactNode {
  const form = useRunForm({ datasets, methods, settings: view.settings });
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem]">
      <div className="flex flex-col gap-4">
        <PairFields form={form} datasets={datasets} />
        <EpisodeFields form={form} />
        <MethodPicker form={form} methods={methods} />
      </div>
      <div className="flex flex-col gap-4 lg:sticky lg:top-4">
        <EstimateCard request={form.request} methods={methods} view={view} />
        <LimitFields form={form} />
      </div>
    </div>
  );
}

export function NewRunScreen(): ReactNode {
  const [datasets, settings, methods] = [useDatasets(), useSettings(), useMethods()];
  return (
    <Page
      title="New run"
      lead="Each method that you tick scores the same pairs with the same judge."
    >
      <Loaded query={datasets}>
        {(list) => (
          <Loaded query={settings}>
            {(view) => (
              <Loaded query={methods}>
                {(offered) => <Form datasets={list} methods={offered} view={view} />}
              </Loaded>
            )}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}
