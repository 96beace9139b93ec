export const DATASETS_SCHEMA = "";
