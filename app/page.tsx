import type { ReactNode } from "react";
import { Playground } from "@/components/playground/playground";

export default function PlaygroundPage(): ReactNode {
  return <Playground />;
}
