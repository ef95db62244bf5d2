/** Roads, their gates, and what travels: infection along them, and aid over them. */

import {
  COLOURS,
  farSlot,
  flightFrom,
  neighbour,
  ROAD_ENDS,
  roadFrom,
  sizeOf,
  USUAL_LEAK,
} from "games/contagion/map.js";
import { TAG_HEIGHT, tagWidth, writeOnTag } from "games/contagion/tags.js";
import { clamp, ease, mix, range, scatter } from "viewer/numbers.js";

const BACK_ROAD = 2;
const MOST_CARRIERS = 14;

export function drawRoads(pen, layout) {
  const size = sizeOf(layout);
  const ends = ROAD_ENDS.filter(({ position, slot }) => position < neighbour(position, slot));
  for (const [stroke, margin] of [
    ["line", 2.5],
    ["field", 0],
  ]) {
    for (const { position, slot } of ends) {
      const road = roadFrom(layout, position, slot);
      pen.line([road.at(-0.02), road.at(1.02)], { stroke, width: (slot === BACK_ROAD ? 17 : 26) * size + margin });
    }
  }
}

/** Red dots run toward the region that the week's infections reached: three more for each tenfold of them. */
export function drawCrossings(pen, layout, { regions }, progress) {
  const size = sizeOf(layout);
  for (const { position, slot } of ROAD_ENDS) {
    const imported = regions[position].imported?.[slot] ?? 0;
    const road = roadFrom(layout, position, slot);
    const count = Math.min(MOST_CARRIERS, Math.ceil(3 * Math.log10(1 + imported)));
    const points = range(count).map((dot) => {
      const key = 100 * (3 * position + slot) + dot;
      const travelled = ((dot + 0.7 * scatter(key)) / count + progress) % 1;
      return road.at(1 - travelled, -(slot === BACK_ROAD ? 4 : 3.5 + 6 * scatter(key + 50)) * size);
    });
    pen.dots(points, (1.6 + 0.35 * Math.log10(1 + imported)) * size, { fill: "red" });
  }
}

/** The tighter of a road's two gates governs it, so the looser one is faded. */
export function drawGates(pen, layout, { regions, leak }, previous, progress) {
  for (const { position, slot } of ROAD_ENDS) {
    const gate = regions[position].gates[slot];
    const alpha = gate < regions[neighbour(position, slot)].gates[farSlot(slot)] ? 0.4 : 1;
    const level = mix(previous.regions[position].gates[slot], gate, ease(clamp(progress * 3)));
    const road = roadFrom(layout, position, slot);
    const scale = sizeOf(layout) * (slot === BACK_ROAD ? 0.8 : 1);
    pen.at(...road.gate, { angle: road.angle, scale, alpha }, () => drawGate(pen, level, COLOURS[position], leak));
  }
}

/**
 * Two posts beside the road, whose arms reach halfway when it is screened and meet when it is closed. Where gates
 * leak more than usual, so much of each arm is only dotted.
 */
export function drawGate(pen, level, colour, leak = USUAL_LEAK) {
  const tip = 17 * (1 - level / 2) ** 1.4;
  const solidTip = mix(tip, 17, leak > USUAL_LEAK ? leak / 100 : 0);
  for (const side of [-1, 1]) {
    const arm = (end) => [17, end].map((y) => [0, y * side]);
    if (solidTip > tip) pen.line(arm(tip), { stroke: colour, width: 2.6, dash: [0.1, 4.8] });
    if (level) pen.line(arm(solidTip), { stroke: colour, width: 4 + level * 1.5, cap: "butt" });
    pen.circle(0, 18 * side, 3 + level, { fill: colour });
  }
}

export function drawAid(pen, layout, tags, progress) {
  const parcels = tags.filter(({ offer }) => !offer);
  for (const { from, to } of parcels) {
    const at = flightFrom(layout, from, to);
    pen.line(
      range(25).map((step) => at(step / 24)),
      { stroke: COLOURS[from], width: 2, dash: [0.1, 6] },
    );
  }
  for (const { from, text, path, share, scale } of parcels)
    pen.at(...path(mix(0.1, share, ease(progress))), { scale }, () => drawParcel(pen, text, COLOURS[from]));
}

export function drawParcel(pen, text, colour) {
  const width = tagWidth(text);
  pen.box(-width / 2, -TAG_HEIGHT / 2, width, TAG_HEIGHT, 5, { fill: colour, stroke: "panel", width: 1.5 });
  writeOnTag(pen, text, pen.lettersOn(colour));
}
