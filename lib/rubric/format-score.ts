function tenthsFor(text: string): number {
  const opening = text.indexOf("<rubric>");
  const hasPair = opening >= 0 && text.includes("</rubric>", opening);
  const trimmed = text.trim();
  return (
    2 +
    (hasPair ? 4 : 0) +
    (trimmed.startsWith("<rubric>") ? 2 : 0) +
    (trimmed.endsWith("</rubric>") ? 2 : 0)
  );
}

/** The format reward of verifiers' XMLParser for the one field `rubric`, quirks included. */
export function rubricFormatScore(completion: { role: string; content: string | null }[]): number {
  const turns = completion.filter(({ role }) => role === "assistant");
  const tenths = turns.reduce((sum, { content }) => sum + tenthsFor(content ?? ""), 0);
  return turns.length === 0 ? 0 : tenths / (10 * turns.length);
}
