/** Lower-case words and numbers. Chinese and Japanese have no spaces, so a character is a word. */
export function wordsOf(text: string): string[] {
  return (
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}
