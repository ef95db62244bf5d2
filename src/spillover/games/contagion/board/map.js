/** Contagion's map, its names for things, and where they lie on the board. */

import { mix, range } from "viewer/numbers.js";

export const NAMES = ["Harborlea", "Kestrel Flats", "Riverbend", "Ash Hollow", "Wintermoor", "Saltmarch"];
export const COLOURS = ["blue", "amber", "green", "pink", "sky", "umber"]; // by position
export const HOSPITALS = ["normal", "strained", "overloaded", "critical"];
export const GATES = ["open", "screened", "closed"];
export const HOSPITAL_CAPACITY = 25_000;
export const [MAX_LOCKDOWN, MAX_TESTING] = [4, 3];
export const USUAL_LEAK = 12;

/** The share of a road's traffic that passes its tighter gate, if `leak` percent passes a closed one. */
export const passage = (leak, gate) => mix(leak / 100, 1, [1, 0.4, 0][gate]);

/** A region's three roads are its slots: to the position before, the one after, and the one opposite. */
export const neighbour = (position, slot) => (position + [5, 1, 3][slot]) % 6;
export const farSlot = (slot) => [1, 0, 2][slot];
export const ROAD_ENDS = range(6).flatMap((position) => range(3).map((slot) => ({ position, slot })));

const WIDE = {
  extent: [1270, 660],
  radius: 76,
  centres: [
    [490, 96],
    [780, 96],
    [925, 330],
    [780, 564],
    [490, 564],
    [345, 330],
  ],
};
const COMPACT = {
  extent: [380, 500],
  radius: 39,
  centres: [
    [190, 96],
    [322, 178],
    [322, 322],
    [190, 404],
    [58, 322],
    [58, 178],
  ],
};

export const layoutFor = (compact) => (compact ? COMPACT : WIDE);
export const sizeOf = (layout) => Math.sqrt(layout.radius / WIDE.radius);

/** A road from one region's edge to the other's. `at(0)` is the near edge, and `at(1)` the far one. */
export function roadFrom({ centres, radius }, position, slot) {
  const [[x, y], [farX, farY]] = [centres[position], centres[neighbour(position, slot)]];
  const span = Math.hypot(farX - x, farY - y);
  const angle = Math.atan2(farY - y, farX - x);
  const at = (share, aside = 0) => {
    const along = mix(radius, span - radius, share);
    return [
      x + along * Math.cos(angle) - aside * Math.sin(angle),
      y + along * Math.sin(angle) + aside * Math.cos(angle),
    ];
  };
  const length = span - 2 * radius;
  return { at, angle, length, gate: at((radius * 0.32) / length) };
}

/** The way that money takes from one region's edge to another's, as `at(share)`. */
export function flightFrom({ centres, radius, extent }, from, to) {
  const [[x, y], [farX, farY]] = [centres[from], centres[to]];
  // Bent toward the middle of the map, and to one side, so that it lies over no road.
  const bend = [
    mix((x + farX) / 2, extent[0] / 2, 0.6) + (farY - y) * 0.16,
    mix((y + farY) / 2, extent[1] / 2, 0.6) - (farX - x) * 0.16,
  ];
  const [start, end] = [from, to].map((position) => towards(centres[position], bend, radius + 8));
  return (share) =>
    [0, 1].map((axis) => mix(mix(start[axis], bend[axis], share), mix(bend[axis], end[axis], share), share));
}

function towards([x, y], [farX, farY], distance) {
  const share = distance / Math.hypot(farX - x, farY - y);
  return [mix(x, farX, share), mix(y, farY, share)];
}
