import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CurvesScreen } from "@/components/curves/curves-screen";

export const metadata: Metadata = { title: "Curves" };

export default function CurvesPage(): ReactNode {
  return <CurvesScreen />;
}
