/** The three species: their names, their dials and their looks. */

import { range, scatter } from "viewer/numbers.js";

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

const BLADES = [["#2f8a55", "#3fae7c"], ["#1d6f47", "#2c8f66"], ["#55a352", "#5cc48a"]];
const LUSH = ["#7fbf6a", "#2f8f5c"];
const OUTLINE = ["#4a3410", "#0c110e"];
const SHADOW = { fill: "#000", alpha: 0.16 };
const STAMP_REACH = 25;

/** One body at the origin, heading east. `size` is the board's for all bodies, and `look` tells tufts apart. */
export function drawBody(pen, species, size, vigour = 1, look = 0) {
  const stage = species === GRASS ? Math.min(3, Math.floor(Math.max(0, vigour) * 4)) : 0;
  const reach = STAMP_REACH * size * (species === GRAZERS ? 0.55 : 1);
  pen.stamp(`${species} ${size} ${stage} ${look}`, [-reach, -reach, 2 * reach, 2 * reach], (pen) =>
    pen.at(0, 0, { scale: size }, () => [paintTuft, paintGrazer, paintPredator][species](pen, stage, look)),
  );
}

function paintTuft(pen, stage, look) {
  for (const ring of range(4)) pen.circle(0, 0, (9 + 5 * stage) * (1 - ring / 6), { fill: LUSH, alpha: 0.06 });
  const [blades, height] = [3 + 2 * stage, 7 + 3.6 * stage];
  for (const blade of range(blades)) {
    const lean = (blade / (blades - 1) - 0.5) * (1.3 + 0.2 * stage) + 0.3 * (scatter(100 * look + blade) - 0.5);
    const length = height * (0.72 + 0.38 * scatter(100 * look + blade + 50));
    const [root, ground] = [lean * 2.6, height / 3];
    pen.shape({ fill: BLADES[(blade + look) % BLADES.length] }, (path) => {
      path.moveTo(root - 1.3, ground);
      path.quadraticCurveTo(root - 1, ground - length * 0.65, root + Math.sin(lean) * length, ground - Math.cos(lean) * length);
      path.quadraticCurveTo(root + 1.4, ground - length * 0.5, root + 1.3, ground);
    });
  }
}

const oval = (pen, x, y, length, width, style, angle = 0) => pen.shape(style, (path) => path.ellipse(x, y, length, width, angle, 0, 2 * Math.PI));

/** Round, woolly and pale, with a dark head: unlike a predator in shape and in lightness, not in hue alone. */
function paintGrazer(pen) {
  const wool = range(8).map((curl) => [4.6 * Math.cos((curl * Math.PI) / 4) - 1.5, 3 * Math.sin((curl * Math.PI) / 4)]);
  const head = { fill: ["#4a3410", "#a5772a"] };
  pen.dots(wool, 3.7, { fill: OUTLINE });
  pen.dots([...wool, [-1.5, 0]], 3, { fill: ["#ffe08a", "#ffd970"] });
  for (const side of [-1, 1]) oval(pen, 5.6, 3.4 * side, 2.1, 1, head, side * 1.9);
  oval(pen, 7.2, 0, 3.5, 2.5, head);
}

function paintPredator(pen) {
  const coat = { fill: ["#d03a1c", "#ff6b4d"], stroke: ["#6d1a08", "#1a0a06"], width: 0.9 };
  oval(pen, -3, 1.5, 15, 5, SHADOW);
  oval(pen, -14.5, 0, 7.5, 3.4, coat);
  oval(pen, -19.2, 0, 2.7, 2, { fill: "#fff6ea" });
  oval(pen, -1, 0, 9.5, 4.8, coat);
  pen.line([[16.5, 0], [9.5, 4], [4, 6.6], [5.4, 0], [4, -6.6], [9.5, -4], [16.5, 0]], coat);
  pen.circle(16, 0, 1.2, { fill: "#1a0a06" });
}
