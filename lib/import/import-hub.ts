import type { Dataset } from "@/lib/dataset/dataset";
import { downloadHubSource, type HubRequest } from "@/lib/dataset/hub/hub-source";
import type { Store } from "@/lib/store/database";
import { listDatasets } from "@/lib/store/datasets";
import { type Imported, type ImportOptions, importSource } from "./import-source";
import { makeScratchFolder, removeScratchFolder } from "./scratch-folder";

/** The local copy of a hub dataset, whatever it has been renamed to: the fullest, if several. */
export function findHubDataset(store: Store, id: string): Dataset | undefined {
  const copies = listDatasets(store).filter(
    ({ source }) => source.kind === "hub" && source.origin === id && source.config === undefined,
  );
  return copies.sort((a, b) => b.splits.length - a.splits.length)[0];
}

export async function importHubDataset(
  store: Store,
  request: HubRequest,
  options: ImportOptions = {},
): Promise<Imported> {
  const folder = await makeScratchFolder();
  try {
    return await importSource(store, await downloadHubSource(request, folder, options), options);
  } finally {
    await removeScratchFolder(folder);
  }
}
