export const EVOLUTIONS_SCHEMA = "";
