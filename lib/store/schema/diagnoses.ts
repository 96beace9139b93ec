export const DIAGNOSES_SCHEMA = "";
