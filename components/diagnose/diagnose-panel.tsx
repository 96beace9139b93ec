import type { ReactNode } from "react";

export function DiagnosePanel(): ReactNode {
  return null;
}
