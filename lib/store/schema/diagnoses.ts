/** Notes outlive their dataset: importing it again gives the same pair ids. Users' text is JSON. */
export const DIAGNOSES_SCHEMA = `
CREATE TABLE notes (pair_id TEXT PRIMARY KEY, text TEXT NOT NULL, tags TEXT NOT NULL);
CREATE TABLE attempt_checks (
  pair_id TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  name TEXT NOT NULL,
  samples INTEGER NOT NULL,
  result TEXT NOT NULL,
  PRIMARY KEY (pair_id, attempt, name)
);
`;
