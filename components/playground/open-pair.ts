import { changeUrlParams } from "@/components/data/use-url-params";

export function openPair(pairId: string | undefined): void {
  if (pairId) changeUrlParams({ pair: pairId }, { push: true });
}
