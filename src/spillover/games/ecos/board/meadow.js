/** The field, the bodies on it, and the traces of births and deaths. */

import { DENSITY_COLUMNS, DENSITY_ROWS, drawBody, GRASS, GRAZERS, SPECIES } from "games/ecos/species.js";
import { clamp, mix, range, scatter } from "viewer/numbers.js";

const MARGIN = 26;
const GROUND = { well: ["#e6eccb", "#182b21"], drained: ["#ebe3d0", "#26231f"] };
const SPECKLE = ["#6b7b3a", "#8fb58f"];
const BRADS = 256;
export const EFFECT_TICKS = { kill: 14, birth: 6, starve: 8 };

/** Where the field lies on the board. On a phone, a wide field is given a quarter turn. */
export function fieldOf({ width, height }, compact) {
  const turned = compact && width > height;
  const sides = turned ? [height, width] : [width, height];
  const scale = Math.min((compact ? 500 : 1120) / sides[0], (compact ? 760 : 600) / sides[1]);
  return {
    extent: sides.map((side) => side * scale + 2 * MARGIN),
    size: Math.round(10 * clamp(scale, 0.6, 1.6)) / 10,
    at: (x, y) => (turned ? [height - y, x] : [x, y]).map((length) => MARGIN + length * scale),
    facing: (heading) => (Math.cos((heading / BRADS + (turned ? 0.25 : 0)) * 2 * Math.PI) < 0 ? -1 : 1),
  };
}

/** The colour drains from it while any species is close to dying out. */
export function drawGround(pen, { extent: [width, height] }, drained) {
  pen.stamp(`ground ${drained}`, [0, 0, width, height], (pen) => {
    pen.box(4, 4, width - 8, height - 8, 14, { fill: drained ? GROUND.drained : GROUND.well });
    const specks = range(Math.round((width * height) / 900)).map((speck) =>
      [width, height].map((side, axis) => MARGIN + scatter(2 * speck + axis) * (side - 2 * MARGIN)),
    );
    pen.dots(specks, 1, { fill: SPECKLE, alpha: 0.2 });
  });
}

export function drawBodies(pen, field, species, scene, previous, progress) {
  const earlier = new Map(previous.species[species].bodies?.map((body) => [body.id, body]));
  for (const body of scene.species[species].bodies) {
    const before = earlier.get(body.id);
    const [from, vigour] = [before ?? body, body.energy / SPECIES[species].mostEnergy];
    const place = placeOf(field, species, {
      id: body.id,
      x: mix(from.x, body.x, progress),
      y: mix(from.y, body.y, progress),
    });
    const look = species === GRASS ? body.id % 4 : field.facing(body.heading);
    const scale = (before ? 1 : progress) * (species === GRASS ? 1 : mix(0.85, 1.05, vigour));
    pen.at(...place, { scale }, () => drawBody(pen, species, field.size, vigour, look));
  }
}

/** A herd feeds on one spot, so each grazer is drawn a little to its own side of where it stands. */
export function placeOf(field, species, { id, x, y }) {
  const elbowRoom = species === GRAZERS ? 30 * field.size : 0;
  return field.at(x, y).map((length, axis) => length + elbowRoom * (scatter(2 * id + axis) - 0.5));
}

export function drawEffects(pen, field, { effects }, progress) {
  for (const { kind, age, species, x, y, parent } of effects) {
    const share = (age + progress) / EFFECT_TICKS[kind];
    const place = field.at(x, y);
    if (parent)
      pen.line([field.at(...parent), place], {
        stroke: SPECIES[species].colour,
        dash: [1, 4],
        width: 1.3,
        alpha: 0.6 * (1 - share),
      });
    pen.at(...place, { scale: field.size, alpha: 1 - share ** 2 }, () => EFFECTS[kind](pen, share, species));
  }
}

export const EFFECTS = {
  kill(pen, share) {
    const spread = 1 - (1 - share) ** 4;
    const drop = (index) => [Math.cos, Math.sin].map((axis) => axis(index * 0.7) * spread * (13 + 11 * scatter(index)));
    pen.circle(0, 0, 6 + 9 * spread, { fill: "red", alpha: 0.35 });
    pen.dots(range(9).map(drop), 2.2, { fill: "red" });
  },
  birth(pen, share, species) {
    const [inner, outer] = [7 + 7 * share, 12 + 5 * share];
    pen.shape({ stroke: SPECIES[species].colour, width: 1.5, alpha: species === GRASS ? 0.5 : 1 }, (path) => {
      for (const ray of range(6)) {
        const [dx, dy] = [Math.cos((ray * Math.PI) / 3), Math.sin((ray * Math.PI) / 3)];
        path.moveTo(dx * inner, dy * inner);
        path.lineTo(dx * outer, dy * outer);
      }
    });
  },
  starve(pen, share, species) {
    const style = { stroke: "muted", width: species === GRASS ? 1 : 2.2, alpha: species === GRASS ? 0.5 : 1 };
    const arm = species === GRASS ? 2.5 : 5;
    for (const side of [-1, 1])
      pen.line(
        [
          [-arm, side * arm],
          [arm, -side * arm],
        ],
        style,
      );
  },
};

/** A seat is told only how many bodies each cell of a coarse grid holds. */
export function drawDensity(pen, field, scene) {
  for (const cell of range(DENSITY_COLUMNS * DENSITY_ROWS)) {
    const [left, top, width, height] = cellBox(field, scene, cell);
    const counts = scene.species.map(({ density }) => density[cell]);
    pen.box(left + 1.5, top + 1.5, width - 3, height - 3, 6, {
      fill: "green",
      alpha: 0.04 + 0.4 * clamp(counts[GRASS] / 14),
    });
    const scale = Math.min(1.3, width / 70, height / 74);
    counts.forEach((count, species) => {
      if (!count) return;
      pen.at(left + width / 2, top + (height * (species + 0.7)) / 3.4, { scale }, () => {
        pen.at(pen.compact ? -17 : -13, 0, {}, () => drawBody(pen, species, species === GRAZERS ? 0.9 : 0.7, 0.6));
        pen.text(`${count}`, pen.compact ? -1 : 7, 1, { size: pen.compact ? 21 : 16, weight: 650 });
      });
    });
  }
}

export function cellBox({ at }, { width, height }, cell) {
  const [column, row] = [cell % DENSITY_COLUMNS, Math.floor(cell / DENSITY_COLUMNS)];
  const [[x, y], [farX, farY]] = [0, 1].map((far) =>
    at(((column + far) * width) / DENSITY_COLUMNS, ((row + far) * height) / DENSITY_ROWS),
  );
  return [Math.min(x, farX), Math.min(y, farY), Math.abs(farX - x), Math.abs(farY - y)];
}

export function drawAlarm(pen, { extent }, text) {
  const font = { size: pen.compact ? 19 : 16, weight: 700 };
  const width = pen.measure(text, font) + 30;
  pen.at(extent[0] / 2, 32, { scale: Math.min(1, extent[0] / width) }, () => {
    pen.box(-width / 2, -16, width, 32, 16, { fill: "red" });
    pen.text(text, 0, 1, { ...font, fill: "panel", align: "center" });
  });
}
