import { responseLetters } from "@/lib/dataset/conversation-list";
import type { Pair } from "@/lib/dataset/pair";
import { together } from "@/lib/together";
import type { GridPair, Mark, Transfer } from "./checks";
import type { Marker } from "./marking";
import type { Case, ScoredRubric, Subject } from "./subject";

const PREVIEW_CHARACTERS = 120;

/** The dataset's rank, or else one more than the number of responses that beat this one. */
function rankOf(response: string, pairs: Pair[]): number {
  const stated = pairs.map(({ chosen, rejected, details }) => {
    if (chosen === response) return details.chosenRank;
    return rejected === response ? details.rejectedRank : undefined;
  });
  const betters = pairs.filter(({ rejected }) => rejected === response).map(({ chosen }) => chosen);
  return stated.find((rank) => rank !== undefined) ?? new Set(betters).size + 1;
}

function previewOf(response: string): string {
  const characters = [...response.slice(0, 4 * PREVIEW_CHARACTERS).replace(/\s+/g, " ")];
  const start = characters.slice(0, PREVIEW_CHARACTERS).join("");
  return characters.length > PREVIEW_CHARACTERS ? `${start}…` : start;
}

/** Both rubrics on every response of the conversation. The pair's own scores are the episode's. */
export async function checkTransfer(
  { pair, siblings }: Case,
  subject: Subject,
  marker: Marker,
): Promise<Transfer> {
  const all = siblings.some(({ id }) => id === pair.id) ? siblings : [pair, ...siblings];
  const letters = [...responseLetters(all)];
  const markUnder = async ({ rubric, marks }: ScoredRubric, response: string): Promise<Mark> => {
    if (response === pair.chosen) return marks.chosen;
    return response === pair.rejected ? marks.rejected : marker.one(rubric, response);
  };
  const responses = await together(
    letters.map(async ([response, letter]) => {
      const [before, last] = await together([
        subject.before && markUnder(subject.before, response),
        markUnder(subject, response),
      ]);
      const phases =
        subject.phase === 1 ? { phase1: last, phase2: null } : { phase1: before, phase2: last };
      return { letter, rank: rankOf(response, all), preview: previewOf(response), ...phases };
    }),
  );

  const indexOf = new Map(letters.map(([response], index) => [response, index]));
  // By its two responses, so that a row which the dataset repeats counts once.
  const pairs = new Map<string, GridPair>();
  for (const { id, chosen, rejected } of all) {
    // A row that labels the episode's own pair the other way round says nothing of transfer.
    if (chosen === pair.rejected && rejected === pair.chosen) continue;
    const shared = [chosen, rejected].filter((one) => one === pair.chosen || one === pair.rejected);
    const sides = { chosen: indexOf.get(chosen) ?? 0, rejected: indexOf.get(rejected) ?? 0 };
    pairs.set(`${sides.chosen}>${sides.rejected}`, { pairId: id, ...sides, shared: shared.length });
  }
  return { responses, pairs: [...pairs.values()] };
}
