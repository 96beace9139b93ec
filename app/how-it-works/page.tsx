import type { Metadata } from "next";
import type { ReactNode } from "react";
import { HowItWorks } from "@/components/how-it-works/how-it-works";

export const metadata: Metadata = { title: "How it works" };

export default function HowItWorksPage(): ReactNode {
  return <HowItWorks />;
}
