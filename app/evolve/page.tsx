import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EvolveScreen } from "@/components/evolve/evolve-screen";

export const metadata: Metadata = { title: "Evolve" };

export default function EvolvePage(): ReactNode {
  return <EvolveScreen />;
}
