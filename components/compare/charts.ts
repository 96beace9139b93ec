import { lazyPart } from "@/components/ui/lazy-part";

export const BarsChart = lazyPart(() => import("./bars-chart").then((m) => m.BarsChart));

export const CostChart = lazyPart(() => import("./cost-chart").then((m) => m.CostChart));
