import { defineMethod, scored } from "../define-method";

export const length = defineMethod({
  name: "length",
  label: "Longer wins",
  summary: "The response with more characters scores 100 and the other 0; equal lengths tie.",
  sees: "conversation",
  estimate: () => ({ writer: 0, judge: 0 }),
  async score({ pair }) {
    const chosen = [...pair.chosen].length;
    const rejected = [...pair.rejected].length;
    const share = (1 + Math.sign(chosen - rejected)) / 2;
    const rows = [["Characters", { value: chosen }, { value: rejected }]];
    const columns = ["", "Chosen", "Rejected"];
    return scored(
      { chosen: share, rejected: 1 - share },
      { work: [{ kind: "table", title: "Length", columns, rows }], fallbacks: [] },
    );
  },
});
