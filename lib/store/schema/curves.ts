/**
 * A curve without an id is being imported or deleted, and no query shows it. A series is two
 * base64 arrays of doubles, so a million points are one read; `steps` is null where they count
 * from 1. The file's own rows are kept in pages, and `first_row` counts from 1. The series with
 * the empty name has each row's step and reward, in file order.
 */
export const CURVES_SCHEMA = `
CREATE TABLE curves (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT UNIQUE,
  heading TEXT,
  written_at INTEGER NOT NULL
);
CREATE TABLE curve_series (
  curve_key INTEGER NOT NULL REFERENCES curves ON DELETE CASCADE,
  metric TEXT NOT NULL,
  steps TEXT,
  points TEXT NOT NULL,
  UNIQUE (curve_key, metric)
);
CREATE TABLE curve_pages (
  curve_key INTEGER NOT NULL REFERENCES curves ON DELETE CASCADE,
  first_row INTEGER NOT NULL,
  rows TEXT NOT NULL,
  UNIQUE (curve_key, first_row)
);
`;
