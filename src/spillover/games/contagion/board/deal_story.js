/** What a replay's deals add to its feed, its timeline and its end card. */

import { colourOf, sentenceOf, TALLIES } from "games/contagion/deal_words.js";
import { isBreach, isNew } from "games/contagion/deals.js";
import { COLOURS } from "games/contagion/map.js";

const isPaid = ({ status }) => status === "paid";
const LANES = { Promises: isNew, Payments: isPaid, Breaches: isBreach };

/** How each deal turned out. Its making is told with the decision. Breaches come last, and so top the feed. */
export function dealMoments(scenes) {
  return scenes.flatMap((scene) => {
    const judged = scene.deals.filter(({ status }) => status !== "open");
    const weight = (deal) => 2 * isBreach(deal) + isPaid(deal);
    return judged
      .toSorted((a, b) => weight(a) - weight(b))
      .map((deal) => ({
        tick: scene.week,
        text: sentenceOf(deal, scene),
        colour: colourOf(deal),
        minor: !weight(deal),
        inLane: true,
      }));
  });
}

export const dealLanes = (scenes) =>
  Object.entries(LANES).map(([label, belongs]) => ({
    label,
    marks: scenes.flatMap((scene) =>
      scene.deals
        .filter((deal) => belongs(deal, scene.week))
        .map((deal) => ({ tick: scene.week, text: sentenceOf(deal, scene), colour: COLOURS[deal.from] })),
    ),
  }));

export const recordColumns = ({ records, positions }) =>
  TALLIES.map(({ label, read }) => ({
    label,
    values: positions.map((position) => read(records[position])),
    essential: true,
  }));
