/**
 * Ecos' board.
 *
 * @typedef {object} Scene
 * @property {number} tick
 * @property {number} generations
 * @property {number} ticksPerGeneration
 * @property {number} width
 * @property {number} height
 * @property {number[]} roles  Each seat's species.
 * @property {Species[]} species
 * @property {Effect[]} [effects]  Recent births and deaths.
 * @property {number} [own]  The seat whose view this is.
 *
 * @typedef {object} Species
 * @property {number} population
 * @property {number} biomass
 * @property {number} cap
 * @property {number[]} [doctrine]  Known to its own seat.
 * @property {number[]} [density]  What a view has in place of bodies.
 * @property {Body[]} [bodies]
 * @property {boolean} [alarmed]
 *
 * @typedef {{id: number, x: number, y: number, energy: number, age: number, heading: number}} Body
 * @typedef {{kind: "kill" | "birth" | "starve", age: number, species: number, x: number, y: number, parent?: number[]}} Effect
 */

import {
  cellBox,
  drawAlarm,
  drawBodies,
  drawDensity,
  drawEffects,
  drawGround,
  EFFECTS,
  fieldOf,
  placeOf,
} from "games/ecos/meadow.js";
import { ALIASES, drawBody, GRASS, GRAZERS, PREDATORS, SPECIES } from "games/ecos/species.js";
import { capitalised, counted, whole } from "viewer/numbers.js";

const POINTER_REACH = 18;

const effectSwatch = (kind, scale) => (pen) => pen.at(0, 0, { scale }, () => EFFECTS[kind](pen, 0.3, GRAZERS));

/** @type {import("viewer/types.js").Board} */
export const board = {
  about:
    "Three species, one meadow. Each player sets how one of them feeds and breeds, and scores by how well it thrives. " +
    "If any species dies out, the game ends for all three.",
  fromView,
  extent: (scene, compact) => fieldOf(scene, compact).extent,
  draw,
  hit,
  legend: [
    { label: "Grass", paint: (pen) => drawBody(pen, GRASS, 0.65, 0.7) },
    { label: "Grazer", paint: (pen) => drawBody(pen, GRAZERS, 0.78) },
    { label: "Predator", paint: (pen) => drawBody(pen, PREDATORS, 0.45) },
    { label: "Birth", paint: effectSwatch("birth", 0.65), hidden: true },
    { label: "Kill", paint: effectSwatch("kill", 0.5), hidden: true },
    { label: "Starved", paint: effectSwatch("starve", 0.9), hidden: true },
  ],
  clock: ({ tick, generations, ticksPerGeneration, own }) => {
    const generation =
      own === undefined ? Math.max(1, Math.ceil(tick / ticksPerGeneration)) : Math.floor(tick / ticksPerGeneration) + 1;
    return { now: `Generation ${Math.min(generations, generation)}`, of: `of ${generations} · tick ${tick}` };
  },
  figures: ({ species }) =>
    species.map(({ population, cap }, index) => ({
      label: capitalised(SPECIES[index].role),
      value: `${population} / ${cap}`,
      colour: SPECIES[index].colour,
      share: population / cap,
    })),
  seats: ({ roles, species }) =>
    roles.map((role, seat) => {
      const [{ population, biomass, doctrine }, { colour, dials }] = [species[role], SPECIES[role]];
      return {
        alias: ALIASES[seat],
        colour,
        facts: `${population} ${SPECIES[role].role} · biomass ${whole(biomass)}`,
        dials:
          doctrine &&
          Object.entries(dials).map(([label, [low, high]], dial) => ({ label, low, high, value: doctrine[dial] })),
      };
    }),
};

function fromView({ slot, tick, generations, ticksPerGeneration, field, you, species, density }) {
  const roles = ALIASES.map((alias) => species.findIndex((one) => one.alias === alias));
  const doctrine = Object.keys(SPECIES[roles[slot]].dials).map((label) => you.doctrine[label.replace(" ", "_")]);
  const known = species.map(({ role, population, biomass, cap }, index) => ({
    population,
    biomass,
    cap,
    density: density[role],
    ...(index === roles[slot] && { doctrine }),
  }));
  return { tick, generations, ticksPerGeneration, width: field.w, height: field.h, roles, species: known, own: slot };
}

function draw(pen, scene, previous, progress) {
  const field = fieldOf(scene, pen.compact);
  const rolesOf = (test) => SPECIES.filter((_, index) => test(scene.species[index])).map(({ role }) => role);
  const [alarmed, extinct] = [rolesOf(({ alarmed }) => alarmed), rolesOf(({ population }) => !population)];
  drawGround(pen, field, alarmed.length > 0);
  if (!scene.effects) return drawDensity(pen, field, scene);
  drawBodies(pen, field, GRASS, scene, previous, progress);
  drawEffects(pen, field, scene, progress);
  drawBodies(pen, field, GRAZERS, scene, previous, progress);
  drawBodies(pen, field, PREDATORS, scene, previous, progress);
  if (extinct.length) drawAlarm(pen, field, `Died out: ${extinct.join(", ")}`);
  else if (alarmed.length) drawAlarm(pen, field, `Close to dying out: ${alarmed.join(", ")}`);
}

/** A "body", or a "cell" of the density grid where bodies are hidden. */
function hit(scene, x, y, compact) {
  const field = fieldOf(scene, compact);
  if (!scene.effects) return cellHit(scene, field, x, y);
  for (const species of [PREDATORS, GRAZERS, GRASS]) {
    const distanceTo = (body) =>
      Math.hypot(...placeOf(field, species, body).map((length, axis) => length - [x, y][axis]));
    const inReach = scene.species[species].bodies.filter((body) => distanceTo(body) <= POINTER_REACH * field.size);
    const [body] = inReach.sort((a, b) => distanceTo(a) - distanceTo(b));
    if (!body) continue;
    const rows = [
      ["Played by", ALIASES[scene.roles.indexOf(species)]],
      ["Energy", `${body.energy} of ${SPECIES[species].mostEnergy}`],
    ];
    if (species !== GRASS) rows.push(["Age", counted(body.age, "tick")]);
    const [ringX, ringY] = placeOf(field, species, body);
    return {
      kind: "body",
      species,
      title: SPECIES[species].body,
      rows,
      ring: { x: ringX, y: ringY, radius: 22 * field.size },
    };
  }
  return null;
}

function cellHit(scene, field, x, y) {
  const cell = scene.species[GRASS].density.findIndex((_, cell) => {
    const [left, top, width, height] = cellBox(field, scene, cell);
    return x >= left && x < left + width && y >= top && y < top + height;
  });
  const rows = SPECIES.map(({ role }, species) => [capitalised(role), `${scene.species[species].density[cell]}`]);
  return cell < 0 ? null : { kind: "cell", cell, title: "In this part of the meadow", rows };
}
