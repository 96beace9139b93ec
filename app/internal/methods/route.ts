import { z } from "zod";
import { METHODS } from "@/lib/methods/method-table";
import { jsonRoute } from "../json-route";

/** Every method's description, in the table's order. */
export const GET = jsonRoute(z.object({}), () => METHODS.map(({ description }) => description));
