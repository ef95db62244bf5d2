/** An Ecos replay. Its snapshots are the `Snapshot` records of this package. */

import { board } from "games/ecos/board.js";
import { EFFECT_TICKS } from "games/ecos/meadow.js";
import { ALIASES, DENSITY_COLUMNS, DENSITY_ROWS, GRAZERS, SPECIES } from "games/ecos/species.js";
import { winnerLine } from "viewer/ending.js";
import { capitalised, counted, range, whole } from "viewer/numbers.js";
import { scoreChart } from "viewer/plain.js";

const [PREDATION, STARVE, BIRTH, ALARM, COLLAPSE, GENERATION] = range(6); // records.py says what each row holds
const ALARM_PERCENT = 15;
const LONGEST_EFFECT = Math.max(...Object.values(EFFECT_TICKS));

/** @type {import("viewer/types.js").Story} */
export const story = {
  ticksPerSecond: 12,
  turnName: "Generation",
  scene,
  conceal,
  decision,
  replyInWords,
  moments,
  charts,
  ending,
};

function scene(timeline, tick) {
  const { params, role, species } = timeline.snapshot(tick);
  const { generations, ticksPerGeneration, width, height, cap } = params;
  const effects = range(LONGEST_EFFECT).flatMap((age) =>
    timeline.events(tick - age).map((row) => ({ age, ...effectOf(row) })),
  );
  return {
    tick,
    generations,
    ticksPerGeneration,
    width,
    height,
    roles: [...role],
    species: species.map(({ population, biomass, alarmed, doctrine, x, y, energy, age, heading }, index) => {
      const bodies = idsOf(timeline)[tick][index].map((id, i) => ({
        id,
        x: x[i],
        y: y[i],
        energy: energy[i],
        age: age[i],
        heading: heading[i],
      }));
      return { population, biomass, cap: cap[index], doctrine: [...doctrine], alarmed: alarmed !== 0, bodies };
    }),
    effects: effects.filter(({ kind, age }) => age < EFFECT_TICKS[kind]),
  };
}

const idsByTimeline = new WeakMap();

/** A lasting number for each body, by tick and species. Survivors keep their order, and newborns follow them. */
function idsOf(timeline) {
  if (idsByTimeline.has(timeline)) return idsByTimeline.get(timeline);
  let [alive, nextId] = [[[], [], []], 0];
  const ids = timeline.series(({ species }, tick) => {
    const events = timeline.events(tick);
    return (alive = alive.map((earlier, index) => {
      const dead = new Set(events.map((row) => indexOfDead(row, index)));
      const survivors = earlier.filter((_, body) => !dead.has(body));
      return range(species[index].population).map((body) => survivors[body] ?? nextId++);
    }));
  });
  return idsByTimeline.set(timeline, ids).get(timeline);
}

function indexOfDead([kind, first, second], species) {
  if (kind === PREDATION && species === GRAZERS) return first;
  return kind === STARVE && first === species ? second : null;
}

function effectOf([kind, ...numbers]) {
  if (kind === PREDATION) return { kind: "kill", species: GRAZERS, x: numbers[1], y: numbers[2] };
  if (kind === STARVE) return { kind: "starve", species: numbers[0], x: numbers[2], y: numbers[3] };
  if (kind === BIRTH)
    return { kind: "birth", species: numbers[0], x: numbers[1], y: numbers[2], parent: numbers.slice(4, 6) };
  return null;
}

function conceal({ effects, species, ...known }, own) {
  const part = (length, side, parts) => Math.min(parts - 1, Math.floor((length * parts) / side));
  const counts = species.map(({ population, biomass, cap, doctrine, bodies }, index) => {
    const density = Array(DENSITY_COLUMNS * DENSITY_ROWS).fill(0);
    for (const { x, y } of bodies)
      density[DENSITY_COLUMNS * part(y, known.height, DENSITY_ROWS) + part(x, known.width, DENSITY_COLUMNS)]++;
    return { population, biomass, cap, density, ...(index === known.roles[own] && { doctrine }) };
  });
  return { ...known, species: counts, own };
}

function decision(timeline, turn, seat) {
  const [before, after] = [0, 1].map((ticks) => timeline.snapshot(timeline.startOf(turn) + ticks));
  const role = after.role[seat];
  const [old, doctrine] = [before, after].map(({ species }) => species[role].doctrine);
  const dials = Object.keys(SPECIES[role].dials).flatMap((label, dial) => {
    if (turn === 1) return `${label} ${doctrine[dial]}`;
    return old[dial] === doctrine[dial] ? [] : `${label} ${old[dial]}\u00a0→\u00a0${doctrine[dial]}`;
  });
  return dials.join(", ") || "keeps its doctrine";
}

function replyInWords({ doctrine }) {
  const row = ([dial, value]) => [capitalised(dial.replace("_", " ")), `${value}`];
  return Object.fromEntries(Object.entries(doctrine).map(row));
}

function moments(timeline) {
  const momentOf = (tick, [kind, species, population]) => {
    if (kind === ALARM && population)
      return {
        tick,
        text: `Alarm: the ${SPECIES[species].role} ${species ? "are" : "is"} down to ${population}`,
        colour: "amber",
      };
    if (kind === COLLAPSE) return { tick, text: `${diedOut(species)}, and the meadow collapses`, colour: "red" };
    if (kind !== GENERATION) return [];
    const gains = timeline
      .scores(tick)
      .map((score, seat) => `${ALIASES[seat]} +${(score - timeline.scores(tick - 1)[seat]).toFixed(2)}`);
    return { tick, text: `Scored: ${gains.join(", ")}`, colour: "muted", minor: true };
  };
  return range(timeline.lastTick + 1).flatMap((tick) => timeline.events(tick).flatMap((row) => momentOf(tick, row)));
}

const diedOut = (species) => capitalised(`the ${SPECIES[species].role} died out`);

function charts(timeline) {
  const { cap } = timeline.snapshot(0).params;
  const lines = SPECIES.map(({ role, colour }, index) => ({
    label: role,
    colour,
    values: timeline.series(({ species }) => Math.round((100 * species[index].population) / cap[index])),
  }));
  return [
    { title: "Share of cap", lines, unit: "%", mark: { label: "alarm", value: ALARM_PERCENT } },
    scoreChart(timeline, board.seats(scene(timeline, 0))),
  ];
}

function ending(timeline) {
  const { role, species, episode } = timeline.snapshot(timeline.lastTick);
  const extinct = species.findIndex(({ population }) => !population);
  const bySeat = (values) => [...role].map((index) => values[index]);
  const course =
    extinct < 0
      ? `All three species lived through ${counted(timeline.lastTurn, "generation")}.`
      : `${diedOut(extinct)} in generation ${timeline.lastTurn}.`;
  return {
    title: winnerLine(ALIASES, timeline.scores(timeline.lastTick)),
    text: `${course} Predators ate ${whole(episode.eaten)} of the grazers.`,
    columns: [
      { label: "Alive", values: bySeat(species.map(({ population }) => population)) },
      { label: "Born", values: bySeat(episode.births) },
      { label: "Starved", values: bySeat(episode.starved) },
    ],
  };
}
