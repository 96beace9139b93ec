import dynamic from "next/dynamic";

export const BarsChart = dynamic(() => import("./bars-chart").then((m) => m.BarsChart), {
  loading: () => null,
});

export const CostChart = dynamic(() => import("./cost-chart").then((m) => m.CostChart), {
  loading: () => null,
});
