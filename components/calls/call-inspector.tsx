"use client";

import dynamic from "next/dynamic";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";

const CallDialog = dynamic(() => import("./call-dialog").then((loaded) => loaded.CallDialog), {
  ssr: false,
});

/** Shows the calls that the URL names, over whichever screen is open. */
export function CallInspector(): ReactNode {
  const calls = useSearchParams().get("calls");
  return calls ? <CallDialog key={calls} calls={calls} /> : null;
}
