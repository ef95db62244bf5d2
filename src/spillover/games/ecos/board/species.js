/** The three species: their names, their dials and their looks. */

import { clamp, range, scatter } from "viewer/numbers.js";

export const [GRASS, GRAZERS, PREDATORS] = range(3);
export const ALIASES = ["Sedge", "Bramble", "Quill"]; // by seat
export const [DENSITY_COLUMNS, DENSITY_ROWS] = [10, 6];

export const SPECIES = [
  {
    role: "grass",
    body: "Tuft",
    colour: "green",
    mostEnergy: 200,
    dials: { "seed threshold": [60, 200], "seed range": [24, 240], "seed cost": [20, 80], "crowd limit": [0, 6] },
  },
  {
    role: "grazers",
    body: "Grazer",
    colour: "amber",
    mostEnergy: 260,
    dials: { "birth threshold": [80, 240], bite: [2, 14], "flee range": [0, 300], herd: [0, 100] },
  },
  {
    role: "predators",
    body: "Predator",
    colour: "red",
    mostEnergy: 480,
    dials: { "birth threshold": [150, 400], "hunt range": [40, 400], "rest energy": [0, 400], spread: [0, 100] },
  },
];

const BLADES = [
  ["#2f8a55", "#3fae7c"],
  ["#1d6f47", "#2c8f66"],
  ["#55a352", "#5cc48a"],
];
const LUSH = ["#7fbf6a", "#2f8f5c"];
const OUTLINE = ["#4a3410", "#0c110e"];
const SHADOW = { fill: "#000", alpha: 0.16 };
const STAMP_BOXES = [
  [-24, -24, 48, 48],
  [-14, -11, 28, 23],
  [-23, -16, 46, 28],
]; // by species
const TUFT_STAGES = 4;

/**
 * One body at the origin. `size` is the board's for all bodies, and `vigour` its share of the most energy. `look` is
 * one of a few shapes for a tuft, and for an animal 1 to face right or -1 to face left.
 */
export function drawBody(pen, species, size, vigour = 1, look = 1) {
  const stage = species === GRASS ? clamp(Math.floor(vigour * TUFT_STAGES), 0, TUFT_STAGES - 1) : 0;
  pen.stamp(
    `${species} ${size} ${stage} ${look}`,
    STAMP_BOXES[species].map((length) => length * size),
    (pen) => {
      pen.context.scale(species === GRASS ? size : size * look, size);
      [paintTuft, paintGrazer, paintPredator][species](pen, stage, look);
    },
  );
}

function paintTuft(pen, stage, look) {
  for (const ring of range(4)) pen.circle(0, 0, (12 + 4 * stage) * (1 - ring / 6), { fill: LUSH, alpha: 0.06 });
  const [blades, height] = [3 + 2 * stage, 10 + 4 * stage];
  for (const blade of range(blades)) {
    const lean = (blade / (blades - 1) - 0.5) * (1.3 + 0.2 * stage) + 0.3 * (scatter(100 * look + blade) - 0.5);
    const length = height * (0.72 + 0.38 * scatter(100 * look + blade + 50));
    const [root, ground] = [lean * 2.6, height / 3];
    pen.shape({ fill: BLADES[(blade + look) % BLADES.length] }, (path) => {
      path.moveTo(root - 1.3, ground);
      path.quadraticCurveTo(
        root - 1,
        ground - length * 0.65,
        root + Math.sin(lean) * length,
        ground - Math.cos(lean) * length,
      );
      path.quadraticCurveTo(root + 1.4, ground - length * 0.5, root + 1.3, ground);
    });
  }
}

const oval = (pen, x, y, length, width, style, angle = 0) =>
  pen.shape(style, (path) => path.ellipse(x, y, length, width, angle, 0, 2 * Math.PI));

/** Round, woolly and pale, with a dark head: unlike a predator in shape and in lightness, not in hue alone. */
function paintGrazer(pen) {
  const wool = range(9).map((curl) => [5.6 * Math.cos(curl * 0.7) - 1.5, 3.2 * Math.sin(curl * 0.7) - 1]);
  const skin = ["#4a3410", "#b0802e"];
  oval(pen, -1, 9, 9, 2, SHADOW);
  for (const x of [-5.5, 2.5])
    pen.line(
      [
        [x, 3],
        [x, 8.6],
      ],
      { stroke: skin, width: 1.8 },
    );
  pen.dots(wool, 3.9, { fill: OUTLINE });
  pen.dots([...wool, [-3, -1], [0, -1]], 3.2, { fill: ["#ffe49a", "#ffd970"] });
  oval(pen, 8.6, -2, 3.9, 2.8, { fill: skin }, 0.7);
  oval(pen, 5.6, -4.2, 2.3, 1.1, { fill: skin }, -0.3);
  pen.circle(9, -2.7, 0.65, { fill: "#fff" });
}

const FOX = {
  coat: new Path2D("M-9-4Q0-7 7-5L8-14l4 4.5 2.5-4.5 1 6.5L22-3.5Q16 1 11 1.5 6 5-1 3.5-11 5-9-4Z"),
  tail: new Path2D("M-8-3Q-13-13-22-10-21 2-8 0Z"),
  white: new Path2D("M-22-10q3-1 5.5-.2l-4 5.5Q-22-7-22-10ZM20.5-2.6Q16 1 11 1.5L8 3q1-6 12.5-5.6Z"),
  legs: new Path2D("M-6 2l-4 3.5-1 4.5M-4 3l.5 7M5 3l-.5 7M7 2l4.5 6.5"),
};

function paintPredator(pen) {
  const { context } = pen;
  const dark = pen.colour(["#4d1507", "#a8412a"]);
  oval(pen, -1, 10, 14, 2, SHADOW);
  Object.assign(context, { strokeStyle: dark, lineWidth: 2, lineCap: "round", fillStyle: pen.colour("red") });
  context.stroke(FOX.legs);
  context.fill(FOX.tail);
  context.fill(FOX.coat);
  context.fillStyle = "#fff6ea";
  context.fill(FOX.white);
  pen.dots(
    [
      [21.5, -3.5],
      [14.6, -5.4],
    ],
    1,
    { fill: "#1a0a06" },
  );
}
