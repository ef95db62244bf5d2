/**
 * Where the sums of money lie on the map: each on its own flight, and none on another or on a region.
 *
 * @typedef {object} Tag  A parcel of aid, or else an offer.
 * @property {number} from
 * @property {number} to
 * @property {string} text
 * @property {import("games/contagion/deals.js").Deal} [offer]
 * @property {(share: number) => number[]} path  Its flight, moved aside if that has no room.
 * @property {number} share  How far along it rests.
 * @property {number} scale
 * @property {{x: number, y: number, width: number, height: number}} box  By its middle.
 */

import { flightFrom, sizeOf } from "games/contagion/map.js";
import { range } from "viewer/numbers.js";

export const TAG_HEIGHT = 19;
const VERBS = { open: "offers", earned: "owes", defaulted: "unpaid" };
const [LETTER_WIDTH, PADDING, GAP] = [7, 12, 3];
const [PARCEL_SHARE, OFFER_SHARE] = [0.82, 0.42]; // where each rests if it can
const SHARES = range(19).map((step) => 0.1 + 0.045 * step);
// Off the flight, in the tag's own width and height.
const SHIFTS = [
  [0, 0],
  ...[0.5, -0.5, 1, -1].flatMap((step) => [
    [0, step],
    [step / 2, 0],
  ]),
];
const SHRINKING = 0.85;

export const tagWidth = (text) => Math.max(18, LETTER_WIDTH * text.length + PADDING);

/** A tag's width is settled without a pen, so a wide font gives way. */
export function writeOnTag(pen, text, fill) {
  const font = { size: 13, weight: 700 };
  const scale = Math.min(1, (tagWidth(text) - PADDING / 2) / pen.measure(text, font));
  pen.at(0, 0.5, { scale }, () => pen.text(text, 0, 0, { ...font, fill, align: "center" }));
}

/** They all shrink for as long as one finds no room. @returns {Tag[]} */
export function tagsOf(layout, { regions, deals = [] }) {
  const paysDebt = (from, to) => deals.some((deal) => deal.status === "paid" && deal.from === from && deal.to === to);
  const parcels = regions.flatMap(({ aid }, from) =>
    aid.map(({ to, amount }) => ({ from, to, text: paysDebt(from, to) ? `paid ${amount}` : `+${amount}` })),
  );
  const offers = deals
    .filter(({ kind, status }) => kind === "offer" && status in VERBS)
    .map((offer) => ({ from: offer.from, to: offer.to, text: `${VERBS[offer.status]} ${offer.amount}`, offer }));
  for (let scale = Math.max(0.8, sizeOf(layout)); ; scale *= SHRINKING) {
    const placed = [];
    const findsRoom = (tag) => {
      const place = freePlace(layout, tag, scale, placed);
      return place && placed.push({ ...tag, ...place, scale });
    };
    if ([...parcels, ...offers].every(findsRoom)) return placed;
  }
}

function freePlace(layout, { from, to, text, offer }, scale, placed) {
  const flight = flightFrom(layout, from, to);
  const [width, height] = [tagWidth(text), TAG_HEIGHT].map((length) => (length + GAP) * scale);
  const usual = offer ? OFFER_SHARE : PARCEL_SHARE;
  const shares = SHARES.toSorted((a, b) => Math.abs(a - usual) - Math.abs(b - usual));
  for (const [across, down] of SHIFTS) {
    const path = (share) => flight(share).map((length, axis) => length + (axis ? down * height : across * width));
    for (const share of shares) {
      const [x, y] = path(share);
      const box = { x, y, width, height };
      if (!coversRegion(layout, box) && !placed.some((other) => overlap(box, other.box))) return { path, share, box };
    }
  }
  return null;
}

function coversRegion({ centres, radius }, { x, y, width, height }) {
  const gap = (distance, length) => Math.max(0, Math.abs(distance) - length / 2);
  return centres.some((centre) => Math.hypot(gap(centre[0] - x, width), gap(centre[1] - y, height)) < radius + GAP);
}

export const overlap = (a, b) =>
  2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
