import { expect, type Page } from "@playwright/test";

export function playground(page: Page) {
  const card = (name: string) => page.getByRole("region", { name, exact: true });
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  return {
    card,
    button,
    editor: (phase: number) => page.getByRole("textbox", { name: `Phase ${phase} rubric` }),
    reward: page.getByTestId("reward"),
    expectScores: (phase: number, scores: string[]) =>
      expect(page.getByTestId(new RegExp(`^phase${phase}-`))).toHaveText(scores),
    async metrics() {
      const rows = await page
        .getByRole("table", { name: "Metrics" })
        .locator("tbody tr")
        .allInnerTexts();
      return Object.fromEntries(
        rows.map((row) =>
          row
            .split("\t")
            .slice(0, 2)
            .map((cell) => cell.trim()),
        ),
      );
    },
  };
}
