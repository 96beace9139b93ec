import { dataFolder } from "@/lib/data-folder";
import { SAMPLE_SET } from "@/lib/dataset/sample-set";
import { processWide } from "@/lib/process-wide";
import { openStore, type Store } from "./database";
import { saveDataset } from "./datasets";

/** The store in the data folder, opened once per process, with the sample set in it. */
export function appStore(): Store {
  return processWide(`store:${dataFolder()}`, () => {
    const store = openStore(dataFolder());
    saveDataset(store, {
      ...SAMPLE_SET,
      id: SAMPLE_SET.name,
      source: {
        kind: "sample",
        origin: "Ships with Rubric Playground",
        licence: "MIT",
        labelledBy: "A model (model-written and model-labelled)",
      },
    });
    return store;
  });
}
