/** What stands in for the board and the story of a game that has none: only what every engine can tell. */

import { winnerLine } from "viewer/ending.js";
import { counted, range } from "viewer/numbers.js";

const COLOURS = ["blue", "amber", "green", "pink", "sky", "umber"];
const SECONDS_TO_WATCH = 20;

export function plainGame(film, aliases = range(film.recording.game.seats).map((seat) => `Seat ${seat}`)) {
  const seats = aliases.map((alias, seat) => ({ alias, colour: COLOURS[seat % COLOURS.length] }));
  const board = {
    about: film.recording.game.summary,
    clock: ({ turn }) => ({ now: `Turn ${turn}`, of: `of ${film.lastTurn}` }),
    figures: () => [],
    seats: () => seats,
  };
  const story = {
    ticksPerSecond: Math.max(1, film.lastTick / SECONDS_TO_WATCH),
    turnName: "Turn",
    scene: (film, tick) => ({ turn: film.turnAt(tick) }),
    decision: (film, turn, seat) => actionInWords(film.decisions(turn)[seat].action, film.recording.game.actionLimits),
    moments: () => [],
    charts: (film) => [scoreChart(film, seats)],
    ending: (film) => ({
      title: film.recording.game.sharedScore ? "The end" : winnerLine(aliases, film.scores(film.lastTick)),
      text: `After ${counted(film.lastTurn, "turn")}.`,
      columns: [],
    }),
  };
  return { board, story };
}

/** @returns {import("viewer/types.js").Chart} */
export function scoreChart(film, seats) {
  const values = (seat) => range(film.lastTick + 1).map((tick) => film.scores(tick)[seat]);
  return { title: "Score", lines: seats.map(({ colour }, seat) => ({ colour, values: values(seat) })) };
}

function actionInWords(action, fields) {
  const numbers = [...action];
  return fields.map(({ name, count }) => [name.replaceAll("_", " "), ...numbers.splice(0, count)].join(" ")).join(", ");
}
