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
 */

import {
  COLOURS,
  farSlot,
  GATES,
  HOSPITALS,
  layoutFor,
  NAMES,
  neighbour,
  ROAD_ENDS,
  roadFrom,
} from "games/contagion/map.js";
import {
  CAPACITY,
  DEAD,
  drawLabel,
  drawRegion,
  drawSmallLabel,
  drawWall,
  REPORTED,
  UNREPORTED,
} from "games/contagion/regions.js";
import { drawAid, drawCrossings, drawGate, drawGates, drawParcel, drawRoads } from "games/contagion/roads.js";
import { ease, range, sum, whole } from "viewer/numbers.js";

const GATE_REACH = 20;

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
    { label: "Road gate", paint: (pen) => pen.at(0, 0, { scale: 0.42 }, () => drawGate(pen, 2, "muted")) },
    { label: "Aid", paint: (pen) => drawParcel(pen, "+", "muted") },
  ],
  clock: ({ week, weeks, strain }) => ({ now: `Week ${week}`, of: `of ${weeks}${strain ? " · new strain" : ""}` }),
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

function fromView({ week, weeks, variant, pos, own, others, aidLastWeek, heard }) {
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
  return { week, weeks, strain: variant, regions, own: pos };
}

function draw(pen, scene, previous, progress) {
  const layout = layoutFor(pen.compact);
  drawRoads(pen, layout);
  drawCrossings(pen, layout, scene, progress);
  drawGates(pen, layout, scene, previous, progress);
  scene.regions.forEach((region, position) => {
    const paint = () => drawRegion(pen, position, region, previous.regions[position], ease(progress));
    pen.at(...layout.centres[position], { scale: layout.radius / 100 }, paint);
    (pen.compact ? drawSmallLabel : drawLabel)(pen, layout, position, region, position === scene.own);
  });
  drawAid(pen, layout, scene, progress);
}

/** A "region" has a `position`. A "gate" has its owner's `position`, its `slot`, and the position that it leads `to`. */
function hit({ regions }, x, y, compact) {
  const layout = layoutFor(compact);
  const isWithin = (distance, [nearX, nearY]) => Math.hypot(x - nearX, y - nearY) <= distance;
  const position = layout.centres.findIndex((centre) => isWithin(layout.radius + 4, centre));
  if (position >= 0) return { kind: "region", position, title: NAMES[position], rows: regionRows(regions[position]) };
  const end = ROAD_ENDS.find(({ position, slot }) => isWithin(GATE_REACH, roadFrom(layout, position, slot).gate));
  return end ? gateHit(regions, end, roadFrom(layout, end.position, end.slot).gate) : null;
}

function regionRows({ infected, confirmed, dead, hospital, lockdown, testing, gdp }) {
  const rows = [
    ["Infected", infected === undefined ? "unknown" : whole(infected)],
    ["Reported", whole(confirmed)],
    ["Dead", whole(dead)],
    ["Hospitals", HOSPITALS[hospital] ?? "unknown"],
  ];
  return [...rows, ["Lockdown", `${lockdown} of 4`], ["Testing", `${testing} of 3`], ["Ledger", whole(gdp)]];
}

function gateHit(regions, { position, slot }, [x, y]) {
  const to = neighbour(position, slot);
  const [near, far] = [regions[position], regions[to]];
  const rows = [
    [`${NAMES[position]}'s gate`, GATES[near.gates[slot]]],
    [`${NAMES[to]}'s gate`, GATES[far.gates[farSlot(slot)]]],
  ];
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
