export const METHODS_SCHEMA = "";
