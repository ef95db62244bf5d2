/**
 * Contagion's board.
 *
 * @typedef {object} Scene
 * @property {number} week
 * @property {number} weeks
 * @property {boolean} strain  The new strain is about, as far as this scene knows.
 * @property {Region[]} regions  By position.
 * @property {number[]} [positions]  By seat. A view does not say who sits where.
 * @property {number} [own]  The position of the seat whose view this is.
 * @property {boolean} [isDraft]  That seat's dials are those that a person is setting.
 * @property {number} [leak]  The percentage that passes a closed gate, unless it is the usual.
 * @property {import("games/contagion/deals.js").Deal[]} [deals]  In a game that has them.
 * @property {import("games/contagion/deals.js").TrackRecord[]} [records]  Likewise, by position.
 *
 * @typedef {object} Region
 * @property {number} confirmed
 * @property {number} dead
 * @property {number} gdp
 * @property {number} lockdown
 * @property {number} testing
 * @property {number[]} gates  By slot.
 * @property {{to: number, amount: number}[]} aid
 * @property {string} say
 * @property {number} [hospital]  Known to its own governor.
 * @property {number} [infected]  Known to nobody.
 * @property {number[]} [imported]  The week's infections by slot. Known to nobody.
 * @property {Region} [lastWeek]  The region as it really stands, where a draft's dials have replaced its own.
 */

import { sentenceOf, TALLIES } from "games/contagion/deal_words.js";
import { dealsInView } from "games/contagion/deals.js";
import {
  COLOURS,
  farSlot,
  GATES,
  HOSPITALS,
  layoutFor,
  NAMES,
  neighbour,
  passage,
  ROAD_ENDS,
  roadFrom,
} from "games/contagion/map.js";
import { drawArrows, drawBreaches, drawOffers, drawTag } from "games/contagion/promises.js";
import {
  CAPACITY,
  DEAD,
  drawLabel,
  drawPledged,
  drawRegion,
  drawSmallLabel,
  drawWall,
  REPORTED,
  UNREPORTED,
} from "games/contagion/regions.js";
import { drawAid, drawCrossings, drawGate, drawGates, drawParcel, drawRoads } from "games/contagion/roads.js";
import { overlap, tagsOf } from "games/contagion/tags.js";
import { ease, range, sum, whole } from "viewer/numbers.js";

const TAG_REACH = 12;
const GATE_REACH = 20;

const withDeals = (label, paint) => ({ label: ({ deals }) => deals && label, paint });
const smallTag = (status) => (pen) => pen.at(0, 0, { scale: 0.8 }, () => drawTag(pen, "", status, "muted"));

/** @type {import("viewer/types.js").Board} */
export const board = {
  about:
    "Six governors, one epidemic. Lockdowns, tests and closed roads cost money, deaths cost more, " +
    "and whatever one region lets grow travels down the road to the others.",
  fromView,
  extent: (scene, compact) => layoutFor(compact).extent,
  draw,
  hit,
  legend: [
    { label: "Reported cases", paint: (pen) => pen.circle(0, 0, 5, REPORTED) },
    { label: "Unreported", paint: (pen) => pen.circle(0, 0, 5, UNREPORTED), hidden: true },
    { label: "Dead", paint: (pen) => pen.circle(0, 0, 4, DEAD) },
    { label: "Hospital capacity", paint: (pen) => pen.circle(0, 0, 8, CAPACITY) },
    { label: "Lockdown", paint: (pen) => drawWall(pen, 7, 2.5, "muted", 6) },
    {
      label: ({ leak }) => (leak === undefined ? "Road gate" : `Closed gate: ${leak}% passes`),
      paint: (pen, { leak }) => pen.at(0, 0, { scale: 0.42 }, () => drawGate(pen, 2, "muted", leak)),
    },
    { label: "Aid", paint: (pen) => pen.at(0, 0, { scale: 0.9 }, () => drawParcel(pen, "+", "muted")) },
    withDeals("Dials pledged", (pen) => pen.at(-3, 0, { scale: 0.8 }, () => drawPledged(pen, 0, 0, 1))),
    withDeals("Aid offered for effort", smallTag("open")),
    withDeals("Earned, and owed", smallTag("earned")),
    withDeals("Owed, and not paid", smallTag("defaulted")),
  ],
  clock: ({ week, weeks, strain, isDraft }) => ({
    now: `Week ${isDraft ? Math.min(week + 1, weeks) : week}`, // a draft is for the week to come
    of: `of ${weeks}${strain ? " · new strain" : ""}`,
  }),
  figures({ regions }) {
    const total = (key) => sum(regions.map((region) => region[key]));
    return [
      ...(regions[0].infected === undefined
        ? []
        : [{ label: "Infected", value: whole(total("infected")), colour: "red" }]),
      { label: "Reported", value: whole(total("confirmed")) },
      { label: "Dead", value: whole(total("dead")) },
      { label: "All ledgers", value: whole(total("gdp")) },
    ];
  },
  seats: ({ regions, positions = range(6) }) =>
    positions.map((position) => ({
      alias: NAMES[position],
      colour: COLOURS[position],
      facts: `ledger ${whole(regions[position].gdp)} · ${whole(regions[position].dead)} dead`,
    })),
};

function fromView({ week, weeks, variant, pos, own, others, aidLastWeek, heard, leak, deals }) {
  const regions = NAMES.map((name, position) => {
    const report = position === pos ? own : others.find((other) => other.pos === position);
    return {
      confirmed: report.confirmed,
      dead: report.deaths,
      gdp: report.gdp,
      lockdown: report.lockdown,
      testing: report.testing,
      gates: report.gates.map((road) => road.gate),
      aid: aidLastWeek.filter((aid) => aid.from === name).map(({ to, amount }) => ({ to: NAMES.indexOf(to), amount })),
      say: heard.find((talk) => talk.region === name)?.say ?? "",
      ...(position === pos && { hospital: HOSPITALS.indexOf(own.hospital) }),
    };
  });
  return { week, weeks, strain: variant, regions, own: pos, leak, ...(deals && dealsInView(deals)) };
}

function draw(pen, scene, previous, progress) {
  const layout = layoutFor(pen.compact);
  drawRoads(pen, layout);
  drawCrossings(pen, layout, scene, progress);
  drawGates(pen, layout, scene, previous, progress);
  scene.regions.forEach((region, position) => {
    const paint = () => drawRegion(pen, position, region, previous.regions[position], ease(progress));
    pen.at(...layout.centres[position], { scale: layout.radius / 100 }, paint);
    (pen.compact ? drawSmallLabel : drawLabel)(pen, layout, position, scene);
  });
  const tags = tagsOf(layout, scene);
  drawArrows(pen, layout, tags);
  drawAid(pen, layout, tags, progress);
  drawOffers(pen, tags, progress);
  drawBreaches(pen, layout, scene, progress);
}

/**
 * A "region" has a `position`. A "gate" has its owner's `position`, its `slot`, and the position that it leads `to`.
 * "offers" are those that one `position` has made `to` another.
 */
function hit(scene, x, y, compact) {
  const layout = layoutFor(compact);
  const isWithin = (distance, [nearX, nearY]) => Math.hypot(x - nearX, y - nearY) <= distance;
  const position = layout.centres.findIndex((centre) => isWithin(layout.radius + 4, centre));
  if (position >= 0) return regionHit(scene, position);
  const end = ROAD_ENDS.find(({ position, slot }) => isWithin(GATE_REACH, roadFrom(layout, position, slot).gate));
  if (end) return gateHit(scene, end, roadFrom(layout, end.position, end.slot).gate);
  const tags = tagsOf(layout, scene).filter(({ offer }) => offer);
  const within = (reach) => tags.find(({ box }) => overlap(box, { x, y, width: 2 * reach, height: 2 * reach }));
  const tag = within(0) ?? within(TAG_REACH);
  return tag ? offersHit(scene, tag, tags) : null;
}

function regionHit(scene, position) {
  const { regions, deals = [], records } = scene;
  const record = records ? TALLIES.map(({ label, read }) => [label, read(records[position]).text]) : [];
  const own = deals.filter(({ from }) => from === position);
  return {
    kind: "region",
    position,
    title: NAMES[position],
    rows: [...regionRows(regions[position]), ...record],
    notes: own.map((deal) => `${sentenceOf(deal, scene)}.`),
  };
}

const offersHit = (scene, { from, to, box }, tags) => ({
  kind: "offers",
  position: from,
  to,
  title: `From ${NAMES[from]} to ${NAMES[to]}`,
  rows: [],
  notes: tags.filter((tag) => tag.from === from && tag.to === to).map(({ offer }) => `${sentenceOf(offer, scene)}.`),
  ring: { x: box.x, y: box.y, radius: box.width / 2 + 6 },
});

function regionRows({ infected, confirmed, dead, hospital, lockdown, testing, gdp }) {
  const rows = [
    ["Infected", infected === undefined ? "unknown" : whole(infected)],
    ["Reported", whole(confirmed)],
    ["Dead", whole(dead)],
    ["Hospitals", HOSPITALS[hospital] ?? "unknown"],
  ];
  return [...rows, ["Lockdown", `${lockdown} of 4`], ["Testing", `${testing} of 3`], ["Ledger", whole(gdp)]];
}

function gateHit({ regions, leak }, { position, slot }, [x, y]) {
  const to = neighbour(position, slot);
  const [near, far] = [regions[position], regions[to]];
  const rows = [
    [`${NAMES[position]}'s gate`, GATES[near.gates[slot]]],
    [`${NAMES[to]}'s gate`, GATES[far.gates[farSlot(slot)]]],
  ];
  if (leak !== undefined) {
    const tighter = Math.max(near.gates[slot], far.gates[farSlot(slot)]);
    rows.push(["Traffic that passes", `${whole(100 * passage(leak, tighter))}%`]);
  }
  if (near.imported) {
    rows.push([`Infections into ${NAMES[position]}`, whole(near.imported[slot])]);
    rows.push([`Infections into ${NAMES[to]}`, whole(far.imported[farSlot(slot)])]);
  }
  return {
    kind: "gate",
    position,
    slot,
    to,
    title: `Road to ${NAMES[to]}`,
    rows,
    ring: { x, y, radius: GATE_REACH + 6 },
  };
}
