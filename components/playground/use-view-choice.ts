import { useState } from "react";
import { useUrlChoice } from "@/components/data/use-url-params";

/** A choice kept in the URL that shows at once. The URL follows in a transition, which can lag. */
export function useViewChoice<const Option extends string>(
  name: string,
  options: readonly [Option, ...Option[]],
): [Option, (option: Option) => void] {
  const [inUrl, setInUrl] = useUrlChoice(name, options);
  const [view, setView] = useState({ inUrl, shown: inUrl });
  if (view.inUrl !== inUrl) setView({ inUrl, shown: inUrl });
  return [
    view.shown,
    (option) => {
      setView({ inUrl, shown: option });
      setInUrl(option);
    },
  ];
}
