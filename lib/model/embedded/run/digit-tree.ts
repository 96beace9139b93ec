/** The odds of each digit token that may follow `path`. Whatever is left over ends the number. */
export type NextDigits = (path: string[]) => Promise<Map<string, number>>;

/** A branch that leads to other valid numbers is dropped below this share of all numbers. */
const NEGLIGIBLE = 1e-4;
/** Below this share, a number that cannot grow is not worth a step to see whether it ends. */
const MINOR = 1e-2;

/**
 * The odds of each whole number from 0 to `max`: those of its digits, times those of stopping
 * there. Minor numbers are taken to stop as often as the measured ones of their length do.
 */
export async function expandDigitTree(
  nextDigits: NextDigits,
  max: number,
): Promise<{ value: number; probability: number }[] | undefined> {
  const isValid = (digits: string): boolean => /^(0|[1-9]\d*)$/.test(digits) && +digits <= max;
  const leaves: { digits: string; reached: number; ends: number | null }[] = [];

  async function visit(path: string[], reached: number): Promise<void> {
    const digits = path.join("");
    const canGrow = isValid(`${digits}0`);
    if (reached < (canGrow ? NEGLIGIBLE : MINOR)) {
      if (!canGrow) leaves.push({ digits, reached, ends: null });
      return;
    }
    const next = await nextDigits(path);
    leaves.push({ digits, reached, ends: Math.max(0, 1 - sum([...next.values()])) });
    for (const [more, odds] of next) {
      if (isValid(digits + more)) await visit([...path, more], reached * odds);
    }
  }

  const first = [...(await nextDigits([]))].filter(([digits, odds]) => isValid(digits) && odds > 0);
  const firstTotal = sum(first.map(([, odds]) => odds));
  for (const [digits, odds] of first) await visit([digits], odds / firstTotal);

  const usualEnding = (length: number): number => {
    const measured = leaves.filter(({ digits, ends }) => ends !== null && digits.length === length);
    const weight = sum(measured.map(({ reached }) => reached));
    return weight ? sum(measured.map(({ reached, ends }) => reached * (ends ?? 0))) / weight : 1;
  };
  const weights = new Map<number, number>();
  for (const { digits, reached, ends } of leaves) {
    const weight = reached * (ends ?? usualEnding(digits.length));
    if (weight > 0) weights.set(+digits, (weights.get(+digits) ?? 0) + weight);
  }
  const total = sum([...weights.values()]);
  if (!total) return undefined;
  return [...weights]
    .sort(([a], [b]) => a - b)
    .map(([value, weight]) => ({ value, probability: weight / total }));
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
