import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NewRunScreen } from "@/components/runs/new-run-screen";

export const metadata: Metadata = { title: "New run" };

export default function NewRunPage(): ReactNode {
  return <NewRunScreen />;
}
