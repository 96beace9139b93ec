"use client";

import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";

export default function ScreenError({ error }: { error: Error }): ReactNode {
  return (
    <Page title="This screen could not be drawn">
      <Notice tone="bad" onRetry={() => location.reload()}>
        {error.message} What you saved is safe.
      </Notice>
    </Page>
  );
}
