/** What never moves: the four quadrants' blocks, the streets and their names. */

import { ALIASES, COLOURS, JUNCTIONS, LANE } from "games/signals/city.js";
import { range, scatter } from "viewer/numbers.js";

export const ASPHALT = ["#363d48", "#07090d"];
const PAINT = ["#ffffff55", "#ffffff2e"];
const PLOT = 42; // about the side of a building's plot

export function drawScenery(pen, plan, own) {
  pen.stamp(`${plan.key} ${own}`, [0, 0, ...plan.extent], (pen) => {
    drawBlocks(pen, plan, own);
    drawStreets(pen, plan);
    JUNCTIONS.forEach(({ name, owner }, junction) => {
      const [x, y] = plan.centres[junction];
      const size = 12 * plan.zoom;
      pen.box(x - LANE - size * 2.1, y - LANE - size * 1.4, size * 2.1, size * 1.4, [size / 2, 0, 0, 0], {
        fill: COLOURS[owner],
      });
      const font = { size, weight: 700, fill: pen.lettersOn(COLOURS[owner]), align: "center" };
      pen.text(name, x - LANE - size, y - LANE - size * 0.65, font);
    });
  });
}

/** The strips between streets along one axis. The middle one is split where two quadrants meet. */
function strips(streets, margin, whole) {
  const edges = [margin, ...streets.flatMap((street) => [street - LANE, street + LANE]), whole - margin];
  edges.splice(5, 0, whole / 2 - 2, whole / 2 + 2);
  return range(6).map((strip) => [edges[2 * strip], edges[2 * strip + 1] - edges[2 * strip]]);
}

function drawBlocks(pen, { xs, ys, margin, extent, zoom }, own) {
  strips(ys, margin, extent[1]).forEach(([y, height], row) =>
    strips(xs, margin, extent[0]).forEach(([x, width], column) => {
      const seat = 2 * Math.floor(row / 3) + Math.floor(column / 3);
      const isPlaza = [1, 4].includes(row) && [1, 4].includes(column);
      pen.box(x, y, width, height, 0, { fill: COLOURS[seat], alpha: own === undefined || own === seat ? 0.15 : 0.06 });
      if (!isPlaza)
        return drawBuildings(pen, [x + 5, y + 5, width - 10, height - 10], COLOURS[seat], 1000 * (6 * row + column));
      const size = Math.min(26 * zoom, width / 5, height * 0.45);
      const font = { weight: 600, family: "serif", fill: COLOURS[seat], align: "center" };
      pen.text(ALIASES[seat], x + width / 2, y + height / 2, { ...font, size });
      if (seat === own) pen.text("you", x + width / 2, y + height / 2 - size, { ...font, size: size * 0.7 });
    }),
  );
}

function drawBuildings(pen, [x, y, width, height], colour, key) {
  const [columns, rows] = [width, height].map((side) => Math.max(1, Math.round(side / PLOT)));
  const [plotWidth, plotHeight] = [width / columns, height / rows];
  for (const plot of range(columns * rows)) {
    const [chance, shrinkX, shrinkY] = range(3).map((draw) => scatter(key + 3 * plot + draw));
    const [w, h] = [plotWidth * (0.9 - 0.25 * shrinkX), plotHeight * (0.9 - 0.25 * shrinkY)];
    const [middleX, middleY] = [
      x + ((plot % columns) + 0.5) * plotWidth,
      y + (Math.floor(plot / columns) + 0.5) * plotHeight,
    ];
    if (chance < 0.14) pen.circle(middleX, middleY, Math.min(w, h) * 0.4, { fill: colour, alpha: 0.16 });
    else pen.box(middleX - w / 2, middleY - h / 2, w, h, 3, { fill: colour, alpha: 0.05 + 0.14 * chance });
  }
}

function drawStreets(pen, { xs, ys, margin, extent: [width, height], centres }) {
  const streets = [
    ...xs.map((x) => [
      [x, margin],
      [x, height - margin],
    ]),
    ...ys.map((y) => [
      [margin, y],
      [width - margin, y],
    ]),
  ];
  for (const street of streets) pen.line(street, { stroke: ASPHALT, width: 2 * LANE, cap: "butt" });
  for (const street of streets) pen.line(street, { stroke: PAINT, width: 1.2, dash: [7, 7], cap: "butt" });
  for (const [x, y] of centres) pen.box(x - LANE, y - LANE, 2 * LANE, 2 * LANE, 0, { fill: ASPHALT });
}
