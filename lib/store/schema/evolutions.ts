/**
 * `conversations` is the train split as it was divided at the start. A step's `summary` is derived
 * from its `step`, so that following a long evolution does not read every trial.
 */
export const EVOLUTIONS_SCHEMA = `
CREATE TABLE evolutions (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  evolution TEXT NOT NULL,
  conversations TEXT NOT NULL
);
CREATE TABLE evolution_steps (
  evolution_id TEXT NOT NULL REFERENCES evolutions (id) ON DELETE CASCADE,
  number INTEGER NOT NULL,
  summary TEXT NOT NULL,
  step TEXT NOT NULL,
  PRIMARY KEY (evolution_id, number)
);
`;
