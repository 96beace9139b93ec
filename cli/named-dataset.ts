import type { Dataset } from "@/lib/dataset/dataset";
import { COVAL } from "@/lib/dataset/hub/hub-id";
import { resolveDataset } from "@/lib/import/resolve-dataset";
import { messageOf, UserError } from "@/lib/result";
import type { Store } from "@/lib/store/database";
import { readingOptions, reportNote } from "./reading-options";

/** The dataset that `dataset_name` names: a file, a stored dataset or a hub id. */
export async function namedDataset(store: Store, name: string): Promise<Dataset> {
  try {
    const options = { ...readingOptions({}), allowPaths: true, onNote: reportNote };
    return await resolveDataset(store, name, options);
  } catch (error) {
    if (name !== COVAL) throw error;
    throw new UserError(
      `CoVal could not be fetched. ${messageOf(error)} The sample set needs no download: -a '{"dataset_name": "sample"}'`,
    );
  }
}
