import { type ComponentType, type ReactNode, useEffect, useState } from "react";

/**
 * A component whose code loads when it is first drawn. Unlike `next/dynamic` it does not suspend:
 * React holds back whatever has suspended for 300 ms, far longer than a local server takes.
 */
export function lazyPart<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  meanwhile: ReactNode = null,
): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;
  return function LazyPart(props: Props): ReactNode {
    const [Part, setPart] = useState(() => loaded);
    useEffect(() => {
      load().then(
        (part) => {
          loaded = part;
          setPart(() => part);
        },
        // Thrown while rendering, so that the error screen shows it.
        (error: unknown) =>
          setPart(() => {
            throw error;
          }),
      );
    }, []);
    return Part ? <Part {...props} /> : meanwhile;
  };
}
