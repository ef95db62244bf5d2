/** The city's map, numbered as the rules number it, and where its parts lie on the board. */

import { range } from "viewer/numbers.js";

export const ALIASES = ["Alpha", "Beta", "Gamma", "Delta"];
export const COLOURS = ["blue", "amber", "pink", "green"];
export const PHASES = ["NSG", "NSL", "EWG", "EWL", "CLR"];
export const PHASES_IN_WORDS = ["north–south", "north–south left", "east–west", "east–west left", "all red"];
export const ALL_RED = 4;
export const [NORTH, EAST, SOUTH, WEST] = range(4);
export const COMPASS = ["north", "east", "south", "west"];
export const STEPS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
]; // by heading
export const opposite = (point) => (point + 2) % 4;

export const JUNCTIONS = range(16).map((index) => {
  const [row, column] = [index >> 2, index & 3];
  return { row, column, name: `${"ABCD"[row]}${column + 1}`, owner: 2 * (row >> 1) + (column >> 1) };
});

export const GATES = [0, 1, 2, 3, 12, 13, 14, 15, 0, 4, 8, 12, 3, 7, 11, 15].map((junction, index) => {
  const side = [NORTH, SOUTH, WEST, EAST][index >> 2];
  return { junction, side, name: COMPASS[side][0] + JUNCTIONS[junction].name };
});

const bothWays = (a, b, heading) => [
  { from: a, to: b, heading, name: `${JUNCTIONS[a].name}>${JUNCTIONS[b].name}` },
  { from: b, to: a, heading: opposite(heading), name: `${JUNCTIONS[b].name}>${JUNCTIONS[a].name}` },
];

/** `from` and `to` are junctions. A link from or to a gate has null for that end. */
export const LINKS = [
  ...range(4).flatMap((row) => range(3).flatMap((column) => bothWays(4 * row + column, 4 * row + column + 1, EAST))),
  ...range(4).flatMap((column) => range(3).flatMap((row) => bothWays(4 * row + column, 4 * row + column + 4, SOUTH))),
  ...GATES.flatMap(({ junction, side, name }) => [
    { from: null, to: junction, heading: opposite(side), name: `${name}>${JUNCTIONS[junction].name}` },
    { from: junction, to: null, heading: side, name: `${JUNCTIONS[junction].name}>${name}` },
  ]),
];
export const entryLink = (gate) => 48 + 2 * gate;
export const linkInto = (junction, approach) =>
  LINKS.findIndex(({ to, heading }) => to === junction && heading === opposite(approach));

/** Each street in each direction, with the gates at which it starts and ends. */
export const CORRIDORS = [
  ...range(4).flatMap((row) => [8 + row, 12 + row].map((start) => ({ street: `street ${"ABCD"[row]}`, start }))),
  ...range(4).flatMap((column) => [column, 4 + column].map((start) => ({ street: `avenue ${column + 1}`, start }))),
].map(({ street, start }) => ({
  start,
  end: start ^ 4,
  name: `${street} ${COMPASS[opposite(GATES[start].side)]}bound`,
}));

export const LANE = 20; // a lane's width, and half of a junction's side
const plans = new Map();

/** Cells are longer across a wide board, and longer down a narrow one, so that the city fills either. */
export function planOf(cells, compact) {
  const key = JSON.stringify([cells, compact]);
  if (!plans.has(key)) plans.set(key, makePlan(key, cells, compact ? [23, 33] : [36, 23], compact ? 440 : 1100));
  return plans.get(key);
}

function makePlan(key, { ew, ns, ewGate, nsGate }, pitch, usualWidth) {
  const [blocks, approaches] = [
    [ew, ns],
    [ewGate, nsGate],
  ];
  const spans = [0, 1].map((axis) => (3 * blocks[axis] + 2 * approaches[axis]) * pitch[axis] + 8 * LANE);
  const zoom = Math.max(1, spans[0] / usualWidth, spans[1] / 620); // for what must stay legible however large the city
  const margin = 27 * zoom;
  const [xs, ys] = [0, 1].map((axis) =>
    range(4).map(
      (index) => margin + approaches[axis] * pitch[axis] + LANE + index * (blocks[axis] * pitch[axis] + 2 * LANE),
    ),
  );
  const centres = JUNCTIONS.map(({ row, column }) => [xs[column], ys[row]]);
  const lanes = LINKS.map(({ from, to, heading }) => {
    const [[dx, dy], axis] = [STEPS[heading], 1 - (heading % 2)];
    const length = (from === null || to === null ? approaches : blocks)[axis];
    const [x, y] = centres[from ?? to];
    const start = from === null ? -LANE - length * pitch[axis] : LANE;
    // Traffic keeps right. `at(0)` is where the lane begins, and `at(length)` is its stop line.
    const at = (cell, beyond = 0) => {
      const along = start + cell * pitch[axis] + beyond;
      return [x + dx * along - (dy * LANE) / 2, y + dy * along + (dx * LANE) / 2];
    };
    return { at, length, angle: Math.atan2(dy, dx), pitch: pitch[axis] };
  });
  return { key, zoom, margin, xs, ys, centres, lanes, extent: spans.map((span) => span + 2 * margin) };
}
