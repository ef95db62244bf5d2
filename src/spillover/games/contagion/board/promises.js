/** Deals on the board: arrows for what regions have offered each other, and a stamp on one that broke its word. */

import { isBreach } from "games/contagion/deals.js";
import { COLOURS, flightFrom, NAMES } from "games/contagion/map.js";
import { TAG_HEIGHT, tagWidth, writeOnTag } from "games/contagion/tags.js";
import { clamp, ease, mix, range } from "viewer/numbers.js";

/** Between two regions, up to three offers are under way: one made, one earned, and one that has just fallen due. */
export function drawArrows(pen, layout, tags) {
  const byPair = new Map(tags.filter(({ offer }) => offer).map((tag) => [`${tag.from} ${tag.to}`, tag]));
  for (const { from, to } of byPair.values()) drawArrow(pen, flightFrom(layout, from, to), COLOURS[from]);
}

export function drawOffers(pen, tags, progress) {
  const alpha = ease(clamp(progress * 3));
  for (const { from, text, offer, scale, box } of tags.filter(({ offer }) => offer))
    pen.at(box.x, box.y, { scale, alpha }, () => drawTag(pen, text, offer.status, COLOURS[from]));
}

function drawArrow(pen, at, colour) {
  const [[x, y], [tipX, tipY]] = [at(0.95), at(1)];
  pen.line(
    range(25).map((step) => at(step / 24)),
    { stroke: colour, width: 1.6 },
  );
  pen.at(tipX, tipY, { angle: Math.atan2(tipY - y, tipX - x) }, () =>
    pen.line(
      [
        [-9, -5],
        [2, 0],
        [-9, 5],
      ],
      { fill: colour },
    ),
  );
}

/** Hollow, unlike a parcel of aid: dashed while it is only offered, and red once it has gone unpaid. */
export function drawTag(pen, text, status, colour) {
  const width = tagWidth(text);
  const isUnpaid = status === "defaulted";
  pen.box(-width / 2, -TAG_HEIGHT / 2, width, TAG_HEIGHT, 5, {
    fill: isUnpaid ? "red" : "panel",
    stroke: isUnpaid ? "red" : colour,
    width: status === "open" ? 1.4 : 2,
    dash: status === "open" ? [3, 3] : [],
    cap: "butt",
  });
  writeOnTag(pen, text, isUnpaid ? "panel" : "ink");
}

export function drawBreaches(pen, layout, { deals = [] }, progress) {
  const landed = ease(clamp(progress * 4));
  NAMES.forEach((_, position) => {
    const breaches = deals.filter((deal) => deal.from === position && isBreach(deal));
    const lines = new Set(breaches.map(({ kind }) => (kind === "pledge" ? "BROKE PLEDGE" : "DID NOT PAY")));
    if (!lines.size) return;
    const [x, y] = layout.centres[position];
    const scale = mix(1.5, 1, landed) * Math.max(0.66, layout.radius / 76);
    pen.at(x, y - layout.radius * 0.3, { angle: -0.14, scale, alpha: landed }, () => drawStamp(pen, [...lines]));
  });
}

function drawStamp(pen, lines) {
  const font = { size: 14, weight: 800 };
  const [width, height] = [Math.max(...lines.map((line) => pen.measure(line, font))) + 16, 17 * lines.length + 9];
  pen.box(-width / 2, -height / 2, width, height, 4, { fill: "panel", stroke: "red", width: 2.5 });
  lines.forEach((line, row) =>
    pen.text(line, 0, 17 * (row - (lines.length - 1) / 2) + 0.5, { ...font, fill: "red", align: "center" }),
  );
}
