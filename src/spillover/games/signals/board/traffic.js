/** What moves: cars, lights, full lanes, rings, green waves and the queues at the gates. */

import { ALL_RED, CORRIDORS, entryLink, GATES, LANE, LINKS } from "games/signals/city.js";
import { mix, range, sum } from "viewer/numbers.js";

// These lie on asphalt, which is dark in both themes.
export const [GO, STOP, FULL] = ["#3fe0a8", "#ff5d43", "#7e1f1a"];
export const [MOVING, WAITING, STUCK] = ["#f6f4ee", "#ffc247", "#ff7a59"];
const [RING, RING_BED] = ["#d36bff", "#24063d"];
export const LONG_WAIT = 12;
export const SWEEP_TICKS = 8;

export function drawCar(pen, colour) {
  pen.stamp(colour, [-11, -7, 22, 14], (pen) => {
    pen.box(-10, -6, 20, 12, [3, 5, 5, 3], { fill: colour });
    pen.box(1.5, -4.5, 3.8, 9, [0, 2, 2, 0], { fill: "#18202bb0" });
    pen.box(-7.5, -4, 2.2, 8, 1, { fill: "#18202b70" });
  });
}

export function drawCars(pen, { lanes }, scene, previous, progress) {
  const earlier = new Map(previous.cars?.map((car) => [car.id, car]));
  const paint = ([x, y, angle], colour, alpha) => pen.at(x, y, { angle, alpha }, () => drawCar(pen, colour));
  const onLane = (link, cell) => [...lanes[link].at(cell + 0.5), lanes[link].angle];
  for (const { id, link, cell, waited } of scene.cars) {
    const before = earlier.get(id);
    const colour = waited >= LONG_WAIT ? STUCK : waited ? WAITING : MOVING;
    earlier.delete(id);
    if (!before) paint(onLane(link, cell - 1 + progress), colour, progress);
    else if (before.link === link) paint(onLane(link, mix(before.cell, cell, progress)), colour, 1);
    else paint(across(onLane(before.link, before.cell), onLane(link, cell), progress), colour, 1);
  }
  for (const { link, cell } of earlier.values()) paint(onLane(link, cell + progress), MOVING, 1 - progress);
}

/** Through a junction, on a curve that starts and ends in line with the lanes. */
function across([x, y, angle], [farX, farY, farAngle], share) {
  if (angle === farAngle) return [mix(x, farX, share), mix(y, farY, share), angle];
  const bend = Math.abs(Math.cos(angle)) > 0.5 ? [farX, y] : [x, farY];
  // A cubic curve with both handles on the bend, which keeps a right turn off the kerb.
  const [leaving, arriving] = [(1 - share) ** 2, share ** 2];
  const [from, to] = [
    [x, y],
    [farX, farY],
  ].map((end) => end.map((length, axis) => length - bend[axis]));
  const place = bend.map((length, axis) => length + from[axis] * leaving * (1 - share) + to[axis] * arriving * share);
  const [dx, dy] = [0, 1].map((axis) => to[axis] * arriving - from[axis] * leaving);
  return [...place, Math.atan2(dy, dx)];
}

/** All that detectors tell: how many cars stand at each stop line. */
export function drawQueues(pen, { lanes }, { links }) {
  lanes.forEach(({ at, length, angle }, link) => {
    for (const place of range(links[link].queue))
      pen.at(...at(length - place - 0.5), { angle }, () => drawCar(pen, WAITING));
  });
}

export function drawLights(pen, { centres }, { junctions }) {
  junctions.forEach(({ phase }, junction) => pen.at(...centres[junction], {}, () => drawLight(pen, phase)));
}

/** Red bars close the approaches that must wait, and arrows show the way to those that may go. */
export function drawLight(pen, phase) {
  const side = LANE + 4;
  pen.stamp(`phase ${phase}`, [-side, -side, 2 * side, 2 * side], (pen) => {
    for (const quarter of range(4)) {
      const mayGo = phase !== ALL_RED && quarter % 2 !== phase >> 1;
      pen.at(0, 0, { angle: (quarter * Math.PI) / 2 }, () => {
        pen.line(
          [
            [-LANE + 1, 2.5],
            [-LANE + 1, LANE - 2.5],
          ],
          { stroke: mayGo ? GO : STOP, width: mayGo ? 2 : 4 },
        );
        if (mayGo) (phase % 2 ? drawLeftArrow : drawStraightArrow)(pen);
      });
    }
  });
}

const ARROW = { stroke: GO, width: 2.6 };

function drawStraightArrow(pen) {
  pen.line(
    [
      [-11, 8],
      [11, 8],
    ],
    ARROW,
  );
  pen.line(
    [
      [6, 3],
      [11, 8],
      [6, 13],
    ],
    ARROW,
  );
}

function drawLeftArrow(pen) {
  pen.shape(ARROW, (path) => (path.moveTo(-14, 10), path.quadraticCurveTo(-6, 10, -6, -8)));
  pen.line(
    [
      [-10.5, -3.5],
      [-6, -8.5],
      [-1.5, -3.5],
    ],
    ARROW,
  );
}

export function drawJams(pen, { lanes }, { links }) {
  lanes.forEach(({ at, length }, link) => {
    if (links[link].full) pen.line([at(0), at(length)], { stroke: FULL, width: LANE - 1, cap: "butt" });
  });
}

/** In a colour of its own, because by the time that a ring forms, half the city is red. */
export function drawRing(pen, { lanes, zoom }, { links }) {
  const ring = range(LINKS.length).filter((link) => links[link].inRing);
  if (!ring.length) return;
  const trace = (path) => {
    for (const link of ring) {
      const { at, length } = lanes[link];
      path.moveTo(...at(0));
      path.lineTo(...at(length));
      path.lineTo(...lanes[ring.find((next) => LINKS[next].from === LINKS[link].to)].at(0));
    }
  };
  pen.shape({ stroke: RING, width: LANE + 9 }, trace);
  pen.shape({ stroke: RING_BED, width: LANE - 2 }, trace);
  const middle = [0, 1].map((axis) => sum(ring.map((link) => lanes[link].at(0)[axis])) / ring.length);
  pen.at(...middle, { scale: zoom }, () => {
    pen.box(-44, -13, 88, 26, 13, { fill: RING });
    pen.text("Gridlock", 0, 0.5, { size: 14, weight: 700, fill: RING_BED, align: "center" });
  });
}

/** A band of green that runs the length of the street. */
export function drawSweeps(pen, { lanes }, { sweeps = [] }, progress) {
  for (const { corridor, age } of sweeps) {
    const [first, last] = [lanes[entryLink(CORRIDORS[corridor].start)], lanes[entryLink(CORRIDORS[corridor].end) + 1]];
    const [start, end] = [first.at(0), last.at(last.length)];
    const at = (share) => [0, 1].map((axis) => mix(start[axis], end[axis], Math.min(1, Math.max(0, share))));
    const head = (1.4 * (age + progress)) / SWEEP_TICKS;
    for (const step of range(8))
      pen.line([at(head - 0.05 * (step + 1)), at(head)], { stroke: GO, width: LANE, alpha: 0.13, cap: "butt" });
  }
}

export const gatePlace = ({ lanes, zoom }, gate) => lanes[entryLink(gate)].at(0, -14 * zoom);

/** Outside the city: the cars that wait to enter by each gate, and the waves that each street has carried to its end. */
export function drawMargins(pen, plan, { gates, gateCap, wavesByCorridor = [] }) {
  const badge = (place, link, text, colour) => {
    const aside = 11 * plan.zoom - LANE / 2; // the two badges at a gate are wider than their lanes on a small board
    const { angle } = plan.lanes[link];
    pen.at(place[0] - Math.sin(angle) * aside, place[1] + Math.cos(angle) * aside, { scale: plan.zoom }, () =>
      drawCount(pen, text, colour),
    );
  };
  GATES.forEach((_, gate) => {
    if (gates?.[gate])
      badge(gatePlace(plan, gate), entryLink(gate), gates[gate], gates[gate] >= gateCap ? "red" : "ink");
  });
  wavesByCorridor.forEach((waves, corridor) => {
    const exit = entryLink(CORRIDORS[corridor].end) + 1;
    if (waves) badge(plan.lanes[exit].at(plan.lanes[exit].length, 14 * plan.zoom), exit, waves, "green");
  });
}

export function drawCount(pen, count, colour) {
  const isWave = colour === "green";
  pen.box(-10, -10, 20, 20, isWave ? 10 : 4, isWave ? { stroke: colour, width: 1.6 } : { fill: colour });
  pen.text(`${count}`, 0, 0.5, { size: 12, weight: 700, fill: isWave ? colour : "panel", align: "center" });
}
