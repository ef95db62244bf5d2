/**
 * Signals' board.
 *
 * @typedef {object} Scene
 * @property {number} tick
 * @property {number} lastTick
 * @property {number} turnTicks
 * @property {{ew: number, ns: number, ewGate: number, nsGate: number}} cells
 * @property {number} gateCap
 * @property {number} par
 * @property {number} throughput
 * @property {number} demand
 * @property {number} waves
 * @property {{phase: number, ticksInPhase: number, order?: string}[]} junctions  An order is known to its owner.
 * @property {{queue: number, full: boolean, inRing: boolean}[]} links
 * @property {number} [own]  The seat whose view this is. A view has none of the rest.
 * @property {{id: number, link: number, cell: number, waited: number, destination: number}[]} [cars]  On the streets.
 * @property {number[]} [gates]  The cars waiting at each.
 * @property {{corridor: number, age: number}[]} [sweeps]  Recent green waves.
 * @property {number[]} [wavesByCorridor]
 * @property {{served: number, waiting: number}[]} [seats]
 */

import {
  ALIASES,
  COLOURS,
  COMPASS,
  GATES,
  JUNCTIONS,
  LANE,
  linkInto,
  LINKS,
  PHASES,
  PHASES_IN_WORDS,
  planOf,
} from "games/signals/city.js";
import { ASPHALT, drawScenery } from "games/signals/scenery.js";
import * as traffic from "games/signals/traffic.js";
import { counted, sum, whole } from "viewer/numbers.js";

const QUADRANTS = ["north-west", "north-east", "south-west", "south-east"];

const onAsphalt = (scale, paint) => (pen) => {
  pen.box(-10, -10, 20, 20, 4, { fill: ASPHALT });
  pen.at(0, 0, { scale }, () => paint(pen));
};
const carSwatch = (colour) => onAsphalt(0.8, (pen) => traffic.drawCar(pen, colour));
const countSwatch = (count, colour) => (pen) =>
  pen.at(0, 0, { scale: 0.9 }, () => traffic.drawCount(pen, count, colour));

/** @type {import("viewer/types.js").Board} */
export const board = {
  about:
    "Four controllers, one city, one shared score: the cars that get out. Each runs the lights of a quarter, " +
    "and every car that it lets through becomes a neighbour's queue.",
  fromView,
  extent: (scene, compact) => planOf(scene.cells, compact).extent,
  draw,
  hit,
  legend: [
    { label: "Moving", paint: carSwatch(traffic.MOVING), hidden: true },
    { label: "Waiting", paint: carSwatch(traffic.WAITING) },
    { label: "Long wait", paint: carSwatch(traffic.STUCK), hidden: true },
    { label: "Lights", paint: onAsphalt(0.44, (pen) => traffic.drawLight(pen, 2)) },
    { label: "Lane full", paint: onAsphalt(1, (pen) => pen.box(-10, -5, 20, 10, 0, { fill: traffic.FULL })) },
    { label: "Queue to enter", paint: countSwatch(3, "ink"), hidden: true },
    { label: "Green waves", paint: countSwatch(2, "green"), hidden: true },
  ],
  clock({ tick, lastTick, turnTicks, cars }) {
    const shown = cars ? tick : Math.min(tick + 1, lastTick); // a view is of the turn to come
    return { now: `Tick ${tick}`, of: `of ${lastTick} · turn ${Math.max(1, Math.ceil(shown / turnTicks))}` };
  },
  figures({ throughput, par, demand, waves, links, gates = [] }) {
    const full = links.filter((link) => link.full).length;
    const locked = links.some((link) => link.inRing);
    return [
      {
        label: "Cars out / par",
        value: `${whole(throughput)} / ${whole(par)}`,
        share: throughput / (par || 1),
        colour: throughput >= par ? "green" : "ink",
      },
      { label: "Appeared", value: whole(demand) },
      { label: "Waiting", value: whole(sum(links.map((link) => link.queue)) + sum(gates)) },
      { label: "Full lanes", value: locked ? "Gridlock" : whole(full), colour: full ? "red" : "ink" },
      { label: "Waves", value: whole(waves) },
    ];
  },
  seats: ({ seats }) =>
    ALIASES.map((alias, seat) => ({
      alias,
      colour: COLOURS[seat],
      facts: seats ? `${counted(seats[seat].served, "car")} out · ${seats[seat].waiting} waiting` : QUADRANTS[seat],
    })),
};

function fromView({ slot, tick, city, detectors, your_signals: own, network_status: status }) {
  const { ew, ns, ew_gate: ewGate, ns_gate: nsGate } = city.link_cells;
  const cells = { ew, ns, ewGate, nsGate };
  const links = LINKS.map(({ to, heading, name }, link) => {
    const queue = to === null ? 0 : detectors[to].q["SWNE"[heading]];
    const full = status.spillback.includes(name) || queue === planOf(cells, false).lanes[link].length;
    return { queue, full, inRing: status.gridlock.includes(name) };
  });
  const junctions = detectors.map(({ at, phase, ticks_in_phase: ticksInPhase }) => {
    const order = own.find((signal) => signal.at === at)?.order;
    return { phase: PHASES.indexOf(phase), ticksInPhase, ...(order && { order }) };
  });
  const { throughput, demand, waves } = status;
  const rules = {
    lastTick: city.max_ticks,
    turnTicks: city.turn_ticks,
    cells,
    gateCap: city.gate_queue_cap,
    par: city.par,
  };
  return { tick, ...rules, throughput, demand, waves, junctions, links, own: slot };
}

function draw(pen, scene, previous, progress) {
  const plan = planOf(scene.cells, pen.compact);
  drawScenery(pen, plan, scene.own);
  traffic.drawJams(pen, plan, scene);
  traffic.drawRing(pen, plan, scene);
  traffic.drawSweeps(pen, plan, scene, progress);
  traffic.drawLights(pen, plan, scene);
  if (scene.cars) traffic.drawCars(pen, plan, scene, previous, progress);
  else traffic.drawQueues(pen, plan, scene);
  traffic.drawMargins(pen, plan, scene);
}

/** A "junction" has its `junction` number, its name `at` and its `owner`. There are also "car" and "gate". */
function hit(scene, x, y, compact) {
  const plan = planOf(scene.cells, compact);
  const near =
    (radius) =>
    ([nearX, nearY]) =>
      Math.hypot(x - nearX, y - nearY) <= radius;
  const ringAt = ([x, y], radius) => ({ x, y, radius });
  const placeOf = ({ link, cell }) => plan.lanes[link].at(cell + 0.5);

  const car = scene.cars?.find((car) => near(11)(placeOf(car)));
  if (car) {
    const rows = [
      ["On", LINKS[car.link].name.replace(">", " → ")],
      ["Bound for", GATES[car.destination].name],
    ];
    return {
      kind: "car",
      title: "Car",
      rows: [...rows, ["Waiting here", counted(car.waited, "tick")]],
      ring: ringAt(placeOf(car), 16),
    };
  }
  const junction = plan.centres.findIndex(near(compact ? 3 * LANE : 2 * LANE));
  if (junction >= 0) return { ...junctionHit(scene, junction), ring: ringAt(plan.centres[junction], 1.8 * LANE) };
  const gate = GATES.findIndex((_, gate) => near(LANE * plan.zoom)(traffic.gatePlace(plan, gate)));
  if (gate < 0 || !scene.gates) return null;
  return {
    kind: "gate",
    title: `Gate ${GATES[gate].name}`,
    rows: [["Waiting to enter", `${scene.gates[gate]} of ${scene.gateCap}`]],
  };
}

function junctionHit({ junctions, links }, junction) {
  const [{ name, owner }, { phase, ticksInPhase, order }] = [JUNCTIONS[junction], junctions[junction]];
  const queues = COMPASS.map((side, approach) => [
    `Queue from the ${side}`,
    `${links[linkInto(junction, approach)].queue}`,
  ]);
  const rows = [
    ["Lights", `${PHASES_IN_WORDS[phase]} (${PHASES[phase]})`],
    ["Since the last change", counted(ticksInPhase, "tick")],
  ];
  return {
    kind: "junction",
    junction,
    at: name,
    owner,
    title: `${name}, run by ${ALIASES[owner]}`,
    rows: [...rows, ["Order", order ?? "unknown"], ...queues],
  };
}
