/** A Signals replay. Its snapshots are the `Picture` records of this package. */

import {
  ALIASES,
  ALL_RED,
  COLOURS,
  CORRIDORS,
  GATES,
  JUNCTIONS,
  LINKS,
  PHASES,
  PHASES_IN_WORDS,
  planOf,
} from "games/signals/city.js";
import { SWEEP_TICKS } from "games/signals/traffic.js";
import { capitalised, counted, range, sum, whole } from "viewer/numbers.js";

const [STARVE, WAVE, REJECT, SPILLBACK, GRIDLOCK] = [0, 3, 8, 9, 11]; // a row: kind, junction, link, gate, two numbers
const VERBS = ["hold", "phase", "wave", "auto"];
const END_RULES = ["", "The last car has left.", "Nothing could move any more.", "Time ran out."];
const FULL_LINKS_SHOWN = 6;
const SMOOTHING_TICKS = 8;
const QUIET_TICKS = 64; // the same lane or gate is not reported again sooner

/** @type {import("viewer/types.js").Story} */
export const story = {
  ticksPerSecond: 6,
  turnName: "Turn",
  scene,
  conceal,
  decision,
  replyInWords,
  moments,
  charts,
  ending,
};

function scene(timeline, tick) {
  const picture = timeline.snapshot(tick);
  const { city, rules, throughput, demand, served } = picture;
  const waves = wavesOf(timeline).filter((wave) => wave.tick <= tick);
  const waiting = waitingBySeat(city);
  return {
    tick,
    lastTick: rules.maxTicks,
    turnTicks: rules.turnTicks,
    cells: { ew: rules.ewLinkCells, ns: rules.nsLinkCells, ewGate: rules.ewGateCells, nsGate: rules.nsGateCells },
    gateCap: rules.gateQueueCap,
    par: rules.parThroughput,
    throughput,
    demand,
    waves: picture.greenWaves,
    junctions: Array.from(city.ticksInPhase, (ticksInPhase, junction) => {
      const { phase, clearLeft, verb, orderPhase, delay } = city.signals;
      const ordered = PHASES[orderPhase[junction]];
      return {
        phase: clearLeft[junction] ? ALL_RED : phase[junction],
        ticksInPhase,
        order: ["hold", `phase ${ordered}`, `wave ${ordered} +${delay[junction]}`, "auto"][verb[junction]],
      };
    }),
    links: city.links.map(({ queue, fullTicks, inRing }) => ({ queue, full: fullTicks > 0, inRing: inRing !== 0 })),
    cars: city.cars
      .slice(0, city.carCount)
      .filter((car) => car.link >= 0)
      .map(carOf),
    gates: city.gates.map((gate) => gate.queued),
    sweeps: waves
      .map((wave) => ({ corridor: wave.corridor, age: tick - wave.tick }))
      .filter(({ age }) => age < SWEEP_TICKS),
    wavesByCorridor: CORRIDORS.map((_, corridor) => waves.filter((wave) => wave.corridor === corridor).length),
    seats: waiting.map((cars, seat) => ({ served: served[seat], waiting: cars })),
  };
}

/** A slot is used again, so it takes the tick of its making as well to name a car. */
const carOf = ({ slot, spawnTick, link, cell, moved, waitSinceCrossing, destination }) => ({
  id: spawnTick * 2 ** 16 + slot,
  link,
  cell,
  waited: moved ? 0 : waitSinceCrossing,
  destination,
});

function waitingBySeat({ links, gates }) {
  const waiting = [0, 0, 0, 0];
  LINKS.forEach(({ from, to }, link) => (waiting[JUNCTIONS[to ?? from].owner] += links[link].queue));
  GATES.forEach(({ junction }, gate) => (waiting[JUNCTIONS[junction].owner] += gates[gate].queued));
  return waiting;
}

const wavesByTimeline = new WeakMap();

function wavesOf(timeline) {
  const at = (tick) =>
    timeline
      .events(tick)
      .filter(([kind]) => kind === WAVE)
      .map((row) => ({ tick, corridor: row[4] }));
  if (!wavesByTimeline.has(timeline)) wavesByTimeline.set(timeline, range(timeline.lastTick + 1).flatMap(at));
  return wavesByTimeline.get(timeline);
}

function conceal({ cars, gates, sweeps, wavesByCorridor, seats, ...known }, own) {
  const listed = known.links.filter((link) => link.full).slice(0, FULL_LINKS_SHOWN);
  const { lanes } = planOf(known.cells, false);
  return {
    ...known,
    junctions: known.junctions.map(({ order, ...lights }, junction) =>
      JUNCTIONS[junction].owner === own ? { ...lights, order } : lights,
    ),
    links: known.links.map((link, index) => ({
      ...link,
      full: listed.includes(link) || link.queue === lanes[index].length,
    })),
    own,
  };
}

const junctionsOf = (seat) => JUNCTIONS.filter(({ owner }) => owner === seat).map(({ name }) => name);

function orderInWords({ verb, phase, delay }) {
  const way = PHASES_IN_WORDS[PHASES.indexOf(phase)];
  return { phase: way, wave: `${way} after ${counted(delay ?? 0, "tick")}` }[verb] ?? verb;
}

function decision(timeline, turn, seat) {
  const { rank, verb, phase, delay } = timeline.action(turn, seat);
  const byOrder = new Map();
  junctionsOf(seat).forEach((name, index) => {
    const order = orderInWords({ verb: VERBS[verb[index]], phase: PHASES[phase[index]], delay: delay[index] });
    if (rank[index]) byOrder.set(order, [...(byOrder.get(order) ?? []), name]);
  });
  return [...byOrder].map(([order, names]) => `${names.join(", ")} ${order}`).join("; ") || "no new orders";
}

function replyInWords({ orders }, seat) {
  const given = new Map(orders.map((order) => [order.at, orderInWords(order)]));
  return Object.fromEntries(junctionsOf(seat).map((name) => [name, given.get(name) ?? "no new order"]));
}

function moments(timeline) {
  const lastTold = new Map();
  const isNews = ({ tick, text }) => !(tick - lastTold.get(text) < QUIET_TICKS) && lastTold.set(text, tick);
  const { parThroughput } = timeline.snapshot(0).rules;
  const parTick = timeline.series(({ throughput }) => throughput).findIndex((cars) => cars >= parThroughput);
  const found = range(timeline.lastTick + 1).flatMap((tick) =>
    timeline.events(tick).flatMap((row) => momentOf(tick, row) ?? []),
  );
  return [
    ...found.filter(isNews),
    ...(parTick > 0 ? [{ tick: parTick, text: `Par is met: ${parThroughput} cars are out`, colour: "blue" }] : []),
  ];
}

function momentOf(tick, [kind, junction, link, gate, number]) {
  const at = JUNCTIONS[junction]?.name;
  if (kind === WAVE) return { tick, text: `A green wave runs down ${CORRIDORS[number].name}`, colour: "green" };
  if (kind === GRIDLOCK)
    return { tick, text: `Gridlock: ${number} full lanes form a ring through ${at}`, colour: "red" };
  if (kind === STARVE)
    return { tick, text: `${at} kept a car at red too long, and is overruled`, colour: "muted", minor: true };
  if (kind === REJECT)
    return { tick, text: `Gate ${GATES[gate].name} is jammed, and turns cars away`, colour: "muted", minor: true };
  // An entry fills up all the time, and blocks nobody else's junction when it does.
  if (kind !== SPILLBACK || LINKS[link].from === null) return null;
  const [blocked, blocking] = [JUNCTIONS[LINKS[link].from], JUNCTIONS[junction]];
  if (blocked.owner === blocking.owner)
    return { tick, text: `The queue at ${at} spills back into ${blocked.name}`, colour: "muted", minor: true };
  return {
    tick,
    text: `${ALIASES[blocking.owner]}'s queue at ${at} spills back into ${ALIASES[blocked.owner]}'s ${blocked.name}`,
    colour: "red",
  };
}

function charts(timeline) {
  const waiting = timeline.series(({ city }) => waitingBySeat(city));
  const cars = [
    { label: "appeared", colour: "muted", values: timeline.series(({ demand }) => demand), dotted: true },
    { label: "out", colour: "ink", values: timeline.series(({ throughput }) => throughput) },
  ];
  return [
    { title: "Cars", lines: cars, mark: { label: "par", value: timeline.snapshot(0).rules.parThroughput } },
    {
      title: `Cars waiting, mean of ${SMOOTHING_TICKS} ticks`,
      lines: COLOURS.map((colour, seat) => ({ colour, values: smoothed(waiting.map((all) => all[seat])) })),
    },
  ];
}

const smoothed = (values) =>
  values.map((_, tick) => sum(values.slice(Math.max(0, tick + 1 - SMOOTHING_TICKS), tick + 1)) / SMOOTHING_TICKS);

function ending(timeline) {
  const { throughput, demand, rejected, served, endRule, rules, city } = timeline.snapshot(timeline.lastTick);
  const margin = throughput - rules.parThroughput;
  const title = margin
    ? `par ${margin > 0 ? "beaten" : "missed"} by ${counted(Math.abs(margin), "car")}`
    : "par met exactly";
  const lost = [
    [rejected, "turned away at a full gate"],
    [demand - throughput - rejected, "still on the way"],
  ].flatMap(([cars, fate]) => (cars ? `${counted(cars, "car")} ${fate}` : []));
  const sentences = [
    END_RULES[endRule],
    `Of ${counted(demand, "car")} that appeared, ${whole(throughput)} got out.`,
    "Each car that got out is worth a million to every seat, and waiting costs a little.",
    lost.length && `Nothing is paid for the ${lost.join(" or the ")}.`,
  ];
  return {
    title: capitalised(title),
    text: sentences.filter(Boolean).join(" "),
    columns: [
      { label: "Cars out", values: [...served] },
      { label: "Ticks waited", values: [...city.seatWaitTicks] },
    ],
  };
}
