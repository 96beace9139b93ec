export const CURVES_SCHEMA = "";
