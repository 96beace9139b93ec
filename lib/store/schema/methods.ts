export const METHODS_SCHEMA = `
CREATE TABLE method_trials (
  pair_id TEXT NOT NULL,
  method TEXT NOT NULL,
  trial TEXT NOT NULL,
  PRIMARY KEY (pair_id, method)
);
`;
