/**
 * A dataset without an id is being imported or deleted, and no query shows it. A pair's key is its
 * dataset's key times `KEYS_PER_DATASET` plus its ordinal, so a dataset is one range of each table.
 * `pairs` holds no long text, which keeps a filter's scan short. Users' text is JSON-encoded.
 */
export const DATASETS_SCHEMA = `
CREATE TABLE datasets (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT UNIQUE,
  fingerprint TEXT,
  name TEXT,
  source TEXT,
  summary TEXT,
  written_at INTEGER NOT NULL
);
CREATE TABLE pairs (
  key INTEGER PRIMARY KEY,
  conversation_key INTEGER NOT NULL,
  conversation_id TEXT NOT NULL,
  split TEXT NOT NULL,
  position INTEGER NOT NULL,
  subset TEXT,
  difficulty REAL,
  baseline_margins TEXT,
  chosen_length INTEGER NOT NULL,
  rejected_length INTEGER NOT NULL
);
CREATE INDEX pairs_by_conversation ON pairs (conversation_id, split);
CREATE TABLE pair_contents (key INTEGER PRIMARY KEY, content TEXT NOT NULL);
CREATE VIRTUAL TABLE pair_search USING fts5(
  text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
-- Merging the index less often makes a large import faster, at little cost to a search.
INSERT INTO pair_search (pair_search, rank)
  VALUES ('automerge', 16), ('crisismerge', 32), ('hashsize', 8000000);
`;

export const KEYS_PER_DATASET = 10_000_000;

/** The first and the last key that a dataset's pairs can have. */
export function keyRange(datasetKey: number): [number, number] {
  return [datasetKey * KEYS_PER_DATASET, (datasetKey + 1) * KEYS_PER_DATASET - 1];
}
