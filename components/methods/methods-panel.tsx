import type { ReactNode } from "react";

export function MethodsPanel(): ReactNode {
  return null;
}
