export const RUNS_SCHEMA = "";
