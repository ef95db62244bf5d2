/** Contagion's map, its names for things, and where they lie on the board. */

import { mix, range } from "viewer/numbers.js";

export const NAMES = ["Harborlea", "Kestrel Flats", "Riverbend", "Ash Hollow", "Wintermoor", "Saltmarch"];
export const COLOURS = ["blue", "amber", "green", "pink", "sky", "umber"]; // by position
export const HOSPITALS = ["normal", "strained", "overloaded", "critical"];
export const GATES = ["open", "screened", "closed"];
export const HOSPITAL_CAPACITY = 25_000;
export const [MAX_LOCKDOWN, MAX_TESTING] = [4, 3];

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
