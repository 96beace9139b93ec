export const PLAYGROUND_SCHEMA = `
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE benches (pair_id TEXT PRIMARY KEY, bench TEXT NOT NULL);
`;
