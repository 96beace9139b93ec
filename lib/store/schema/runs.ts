/**
 * What changes with every call lives in `run_states`, apart from the long JSON of `runs`. A
 * rollout's `row` holds its numbers, and its evidence is read only when someone opens it.
 */
export const RUNS_SCHEMA = `
CREATE TABLE runs (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  heading TEXT NOT NULL,
  summary TEXT
);
CREATE TABLE run_states (
  run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  status TEXT NOT NULL,
  owner TEXT,
  beat_at INTEGER NOT NULL,
  progress TEXT NOT NULL,
  calls INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cost_usd REAL
);
CREATE TABLE run_pairs (
  run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  pair_ids TEXT NOT NULL
);
CREATE TABLE rollouts (
  key INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position INTEGER NOT NULL,
  rollout INTEGER NOT NULL,
  row TEXT NOT NULL,
  UNIQUE (run, position, rollout)
);
CREATE TABLE rollout_evidence (
  rollout INTEGER PRIMARY KEY REFERENCES rollouts ON DELETE CASCADE,
  evidence TEXT NOT NULL
);
CREATE TABLE rollout_calls (
  rollout INTEGER NOT NULL REFERENCES rollouts ON DELETE CASCADE,
  ordinal INTEGER NOT NULL,
  call_id TEXT NOT NULL,
  role TEXT NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cost_usd REAL,
  PRIMARY KEY (rollout, ordinal)
) WITHOUT ROWID;
`;
