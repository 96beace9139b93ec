import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RunScreen } from "@/components/runs/run-screen";

export const metadata: Metadata = { title: "Run" };

export default function RunPage(): ReactNode {
  return <RunScreen />;
}
