/** A `share` is a part of the whole score, such as 30% or 30 points. Any other may be relative. */
export type Weight = { value: number; isShare: boolean };

const NUMBER = String.raw`([-−+]?\d{1,4}(?:\.\d{1,4})?)`;
const UNIT_WORD = String.raw`points?\b|pts?\b`;
const UNIT = `(%|${UNIT_WORD}|分)`;
const UP_TO = String.raw`(?:(?:up to|max\.?|worth|0 ?(?:-|–|to)) ?)?`;
const NOT_A_MEASURE = String.raw`(?!\d+(?:\.\d+)? ?(?!${UNIT_WORD})[a-z])`;

// Only where it is set apart: "a 20% discount", "makes 3 points" and "weight 20 kg" name no weight.
const WEIGHTS = [
  String.raw`[([]?\bweight"?(?:[:=>] ?"?| ${NOT_A_MEASURE})${NUMBER} ?${UNIT}?[)\]]?`,
  String.raw`\b(?:max_)?points"?[:=>] ?"?${NUMBER}()`,
  String.raw`[([（]${UP_TO}${NUMBER} ?${UNIT}[)\]）]`,
  String.raw`(?:^|[:|–—] | - )${UP_TO}${NUMBER} ?${UNIT}(?=\.?$|:| ?\|)`,
].map((source) => new RegExp(source, "im"));

export function weightIn(item: string): Weight | null {
  for (const pattern of WEIGHTS) {
    const [, number, unit] = pattern.exec(item) ?? [];
    if (number) return { value: Number(number.replace("−", "-")), isShare: unit !== undefined };
  }
  return null;
}

/** A criterion that is judged alone has the whole scale to itself. A penalty keeps its sign. */
export function withoutWeight(text: string, weight: Weight | null): string {
  if (!weight) return text;
  const pattern = WEIGHTS.find((one) => one.test(text));
  const bare = (pattern ? text.replace(pattern, "") : text)
    .replace(/(?<! ) +(?=[ :\r\n]|\.(?!\w))/g, "")
    .replace(/^:/, "")
    .trim();
  return weight.value < 0 ? `Penalise: ${bare}` : bare;
}
