/** A species' controls: a slider for each dial of its doctrine. */

import { board } from "games/ecos/board.js";
import { facts, field, slider, textBox } from "live/widgets.js";
import { capitalised, whole } from "viewer/numbers.js";

const MEANINGS = {
  grass: {
    seed_threshold: "The energy at which a tuft throws a seed.",
    seed_range: "How far a seed flies. Tufts close together shade each other.",
    seed_cost: "The energy that a tuft hands its seedling.",
    crowd_limit: "A seed fails among this many tufts. 0 is no limit.",
  },
  grazers: {
    birth_threshold: "The energy at which a grazer has a child.",
    bite: "The energy taken from a tuft each tick. Deep bites kill grass.",
    flee_range: "How close a predator may come. Running costs double, and stops the meal.",
    herd: "How strongly they keep together. A herd runs faster, but a crowd is stressed.",
  },
  predators: {
    birth_threshold: "The energy at which a predator has a child.",
    hunt_range: "From how far it gives chase. Chasing costs the most.",
    rest_energy: "With this much energy it rests, and leaves the grazers be.",
    spread: "How strongly they keep apart. A crowd is stressed.",
  },
};

const labelOf = (dial) => capitalised(dial.replace("_", " "));

/** @type {import("live/types.js").Controls} */
export const controls = {
  commit: "Let it run",
  advice: ({ view }) =>
    `You steer the ${view.role}. Set four habits, and they follow them for a generation. You score for the energy that they hold, ` +
    "but if any species dies out the game ends there for all, so leave the others room. " +
    "The map counts the bodies in each patch of the meadow.",
  draft: ({ view }) => ({ doctrine: { ...view.you.doctrine }, say: "" }),
  form: ({ view, draft, constants }) => [
    standing(view),
    Object.entries(constants[view.role].doctrine).map(([dial, [low, high]]) =>
      slider(labelOf(dial), draft.doctrine, dial, { low, high, hint: MEANINGS[view.role][dial] }),
    ),
    field("Say", "for the replay: no other player hears it", textBox("Say", draft, "say", { longest: constants.longestSay })),
  ],
  reply: ({ draft }) => draft,
  history({ you, species, history, role }) {
    const [own, last] = [species.findIndex((one) => one.role === role), history.at(-1)];
    return [
      ["Gain", last.score[own].toFixed(2)],
      ...species.map((one) => [capitalised(one.role), whole(one.population)]),
      ...turnover(role, own, last),
      ...Object.entries(you.doctrine).map(([dial, value]) => [labelOf(dial), `${value}`]),
    ];
  },
  ending({ ending, generations }) {
    const [, extinct] = ending.split("collapse_");
    return extinct ? { text: `The ${extinct} died out in generation ${generations}, which ends the game for all.` } : {};
  },
  publicScene(view) {
    const { species, ...scene } = board.fromView({ ...view, slot: 0, you: { doctrine: {} } });
    return { ...scene, own: undefined, species: species.map(({ doctrine, ...known }) => known) };
  },
};

function standing({ role, you, species, history }) {
  const own = species.findIndex((one) => one.role === role);
  const last = history.at(-1);
  return facts([
    ["Score", you.scoreSoFar.toFixed(2)],
    ["Last gain", last ? last.score[own].toFixed(2) : "–"],
    ["Mean energy", whole(you.meanEnergy)],
    ...turnover(role, own, last),
  ]);
}

const turnover = (role, own, last) => [
  ["Born", last ? whole(last.births[own]) : "–"],
  [role === "grass" ? "Died" : "Starved", last ? whole(last.starved[own]) : "–"],
];
