/** What stands in for the board and the story of a game that has none: only what every engine can tell. */

import { winnerLine } from "viewer/ending.js";
import { counted, range } from "viewer/numbers.js";

const COLOURS = ["blue", "amber", "green", "pink", "sky", "umber"];
const SECONDS_TO_WATCH = 20;

export function plainGame(timeline, aliases = range(timeline.recording.game.seats).map((seat) => `Seat ${seat}`)) {
  const seats = aliases.map((alias, seat) => ({ alias, colour: colourOf(seat, aliases.length) }));
  const board = {
    about: timeline.recording.game.summary,
    clock: ({ turn }) => ({ now: `Turn ${turn}`, of: `of ${timeline.lastTurn}` }),
    figures: () => [],
    seats: () => seats,
  };
  const story = {
    ticksPerSecond: Math.max(1, timeline.lastTick / SECONDS_TO_WATCH),
    turnName: "Turn",
    scene: (timeline, tick) => ({ turn: timeline.turnAt(tick) }),
    decision: (timeline, turn, seat) =>
      actionInWords(timeline.decisions(turn)[seat].action, timeline.recording.game.actionLimits),
    moments: () => [],
    charts: (timeline) => [scoreChart(timeline, seats)],
    ending: (timeline) => ({
      title: timeline.recording.game.sharedScore ? "The end" : winnerLine(aliases, timeline.scores(timeline.lastTick)),
      text: `After ${counted(timeline.lastTurn, "turn")}.`,
      columns: [],
    }),
  };
  return { board, story };
}

/** The theme's, if it has enough. Otherwise hues evenly apart, which are added to it. */
function colourOf(seat, seats) {
  if (seats <= COLOURS.length) return COLOURS[seat];
  const shade = (lightness) => `oklch(${lightness} 0.14 ${255 + (360 * seat) / seats})`;
  document.documentElement.style.setProperty(`--seat-${seat}`, `light-dark(${shade(0.5)}, ${shade(0.78)})`);
  return `seat-${seat}`;
}

/** @returns {import("viewer/types.js").Chart} */
export function scoreChart(timeline, seats) {
  const values = (seat) => range(timeline.lastTick + 1).map((tick) => timeline.scores(tick)[seat]);
  return { title: "Score", lines: seats.map(({ colour }, seat) => ({ colour, values: values(seat) })) };
}

function actionInWords(action, fields) {
  const numbers = [...action];
  return fields.map(({ name, count }) => [name.replaceAll("_", " "), ...numbers.splice(0, count)].join(" ")).join(", ");
}
