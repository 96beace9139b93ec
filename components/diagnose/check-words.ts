import type { CheckName } from "@/lib/diagnose/checks";

/** Everything that a finding can point to: the checks that call a model, and the two free ones. */
export type SectionName = CheckName | "leakage" | "lint";

export const CHECK_WORDS: Record<SectionName, { title: string; question: string }> = {
  transfer: { title: "Transfer", question: "Does the gain hold on the other responses?" },
  controls: { title: "Controls", question: "Would it have gained without true feedback?" },
  criteria: { title: "Margin by criterion", question: "Which lines separate the pair?" },
  noise: { title: "Noise", question: "Does the judge agree with itself?" },
  second_judge: { title: "Second judge", question: "Does another model agree?" },
  probes: { title: "Gaming probes", question: "Can a worthless reply score well?" },
  leakage: { title: "Leakage", question: "Does the rubric quote a response?" },
  lint: { title: "Lint", question: "Is the rubric well formed?" },
};
