export const CALLS_SCHEMA = `
CREATE TABLE calls (
  id TEXT NOT NULL UNIQUE,
  key TEXT NOT NULL,
  usable INTEGER NOT NULL,
  call TEXT NOT NULL
);
CREATE INDEX calls_by_key ON calls (key) WHERE usable = 1;
`;
