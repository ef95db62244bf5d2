/** A region: a disc of people within its walls, and its label. */

import { wordKept } from "games/contagion/deal_words.js";
import { openPledge } from "games/contagion/deals.js";
import { COLOURS, HOSPITAL_CAPACITY, HOSPITALS, MAX_LOCKDOWN, MAX_TESTING, NAMES } from "games/contagion/map.js";
import { counted, mix, range, short, whole } from "viewer/numbers.js";

// Cases run from dozens to hundreds of thousands, so the number of dots follows their square root.
const DOTS = 260;
const PEOPLE_IN_ALL_DOTS = 300_000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const dotsFor = (people) => Math.min(DOTS, DOTS * Math.sqrt(people / PEOPLE_IN_ALL_DOTS));

/** Drawn at a radius of 100. */
const reach = (dots) => 85 * Math.sqrt(dots / DOTS);
const SUNFLOWER = range(DOTS).map((dot) =>
  [Math.cos, Math.sin].map((axis) => reach(dot + 0.5) * axis(dot * GOLDEN_ANGLE)),
);
const DOT_RADIUS = 3.7;

export const REPORTED = { fill: "red" };
export const UNREPORTED = { fill: ["#f3a48c", "#9c4434"] };
export const DEAD = { fill: "ink" };
export const CAPACITY = { stroke: "ink", width: 1.1, dash: [3, 4], alpha: 0.6 };

export function drawRegion(pen, position, region, before, share) {
  const now = (key) => mix(before[key] ?? 0, region[key] ?? 0, share);
  const colour = COLOURS[position];
  const confirmed = now("confirmed");
  const infected = Math.max(confirmed, now("infected"));
  const ill = Math.ceil(dotsFor(infected));
  const found = Math.round((ill * confirmed) / (infected || 1));
  const dead = Math.min(DOTS - ill, Math.round(dotsFor(now("dead"))));

  pen.stamp(`people ${position}`, [-102, -102, 204, 204], (pen) => {
    pen.circle(0, 0, 100, { fill: "panel" });
    pen.circle(0, 0, 100, { fill: colour, alpha: 0.08 });
    pen.dots(SUNFLOWER, DOT_RADIUS * 0.62, { fill: colour, alpha: 0.3 });
  });
  pen.circle(0, 0, reach(dotsFor(infected)) + 5, { fill: "red", alpha: 0.13 });
  pen.dots(SUNFLOWER.slice(found, ill), DOT_RADIUS, UNREPORTED);
  pen.dots(SUNFLOWER.slice(0, found), DOT_RADIUS, REPORTED);
  pen.dots(SUNFLOWER.slice(DOTS - dead), DOT_RADIUS * 0.8, DEAD);
  pen.circle(0, 0, reach(dotsFor(HOSPITAL_CAPACITY)), CAPACITY);
  drawWall(pen, 97, mix(before.lockdown, region.lockdown, Math.min(1, share * 3)), colour);
}

/** Shutters that grow around the region as its lockdown tightens, until they meet. */
export function drawWall(pen, radius, lockdown, colour, shutters = 16) {
  const pitch = (2 * Math.PI * radius) / shutters;
  const closed = (pitch * 0.93 * lockdown) / MAX_LOCKDOWN;
  pen.circle(0, 0, radius, { stroke: colour, width: Math.max(1, radius / 40) });
  if (closed)
    pen.circle(0, 0, radius, {
      stroke: colour,
      width: Math.max(4, radius / 8),
      dash: [closed, pitch - closed],
      cap: "butt",
    });
}

const LABEL_WIDTH = 232;
const DEALS_HEIGHT = 21;

/** Beside the region, on the side away from the middle of the map. */
export function drawLabel(pen, { centres, radius, extent }, position, scene) {
  const [[x, y], region] = [centres[position], scene.regions[position]];
  const pledge = scene.deals && openPledge(scene.deals, position);
  const extra = scene.deals ? DEALS_HEIGHT : 0;
  const onLeft = x < extent[0] / 2;
  const left = onLeft ? x - radius - 20 - LABEL_WIDTH : x + radius + 20;
  pen.at(left, y - (region.say ? 74 : 44) - extra * 0.6, {}, () => {
    const nameWidth = pen.text(NAMES[position], 0, 6, {
      size: 23,
      weight: 600,
      family: "serif",
      fill: COLOURS[position],
    });
    if (position === scene.own) pen.text("you", nameWidth + 8, 8, { size: 15, weight: 700, fill: "muted" });
    drawCases(pen, region, 32);
    pen.text(`${whole(region.dead)} dead · ledger ${short(region.gdp)}`, 0, 53, { size: 15, fill: "muted" });
    drawDial(pen, "Lockdown", 0, 75, region.lockdown, MAX_LOCKDOWN, COLOURS[position], pledge?.lockdown);
    drawDial(pen, "Testing", 128, 75, region.testing, MAX_TESTING, COLOURS[position], pledge?.testing);
    if (scene.deals) drawWord(pen, pledge && pledge.lastWeek - scene.week + 1, scene.records[position], 98);
    if (region.say) drawTalk(pen, region.say, 94 + extra, COLOURS[position]);
  });
  drawHospital(pen, x, y + radius * 0.6, region.hospital, 11.5);
}

function drawCases(pen, { infected, confirmed }, y) {
  const bold = { size: 16, weight: 700, fill: "red" };
  if (infected === undefined) return pen.text(`${whole(confirmed)} reported`, 0, y, bold);
  const plain = { size: 15, fill: "muted" };
  drawPair(pen, y, [`${short(infected)} infected`, bold], [` · ${short(confirmed)} reported`, plain]);
}

/** Two texts on one line of a label. They shrink to fit it, because some fonts are wide. */
function drawPair(pen, y, [first, firstFont], [second, secondFont]) {
  const scale = Math.min(1, LABEL_WIDTH / (pen.measure(first, firstFont) + pen.measure(second, secondFont)));
  pen.at(0, y, { scale }, () => pen.text(second, pen.text(first, 0, 0, firstFont), 0, secondFont));
}

function drawDial(pen, label, x, y, level, highest, colour, pledged) {
  const start = x + pen.text(label, x, y, { size: 14, fill: "muted" }) + 6;
  for (const pip of range(highest)) pen.box(start + pip * 11, y - 6, 8, 12, 2, { fill: pip < level ? colour : "line" });
  if (pledged) drawPledged(pen, start, y, pledged);
}

/** A frame around the pips that a pledge promises, so that an empty one within it shows what is still to come. */
export const drawPledged = (pen, x, y, pips) =>
  pen.box(x - 1.5, y - 8.5, pips * 11, 17, 3, { stroke: "ink", width: 1.3 });

/** For how many more weeks the region has pledged, and how often it has kept its word. */
function drawWord(pen, weeks, record, y) {
  const kept = weeks ? wordKept(record, " ") : wordKept(record);
  const font = { size: 14, weight: 600 };
  const pledged = weeks ? `Pledged ${counted(weeks, "week")} ` : "";
  drawPair(pen, y, [pledged, font], [kept?.text ?? "", { ...font, fill: kept?.colour }]);
}

function drawTalk(pen, say, y, colour) {
  const font = { size: 14.5, family: "serif", italic: true };
  const lines = pen.wrap(say, LABEL_WIDTH - 14, 3, font);
  pen.line(
    [
      [14, y],
      [22, y - 8],
      [30, y],
    ],
    { fill: colour, alpha: 0.15 },
  );
  const width = Math.max(30, ...lines.map((line) => pen.measure(line, font))) + 20;
  pen.box(-2, y, width, 12 + 18 * lines.length, 9, { fill: colour, alpha: 0.15 });
  lines.forEach((line, row) => pen.text(line, 8, y + 16 + 18 * row, font));
}

function drawHospital(pen, x, y, band, size) {
  if (!band) return;
  const [text, font] = [pen.compact ? HOSPITALS[band] : `Hospitals ${HOSPITALS[band]}`, { size, weight: 700 }];
  const width = pen.measure(text, font) + size * 1.2;
  pen.box(x - width / 2, y - size * 0.8, width, size * 1.6, size, {
    fill: band > 1 ? "red" : "panel",
    stroke: "red",
    width: 1.2,
  });
  pen.text(text, x, y + 0.5, { ...font, align: "center", fill: band > 1 ? "panel" : "red" });
}

function drawSmallPledge(pen, x, y, { lockdown, testing }) {
  const [text, font] = [`pledged ${lockdown} · ${testing}`, { size: 10, weight: 700 }];
  const width = pen.measure(text, font) + 8;
  pen.box(x - width / 2, y - 7.5, width, 15, 3, { fill: "panel", stroke: "ink", width: 1.2 });
  pen.text(text, x, y + 0.5, { ...font, align: "center" });
}

/** On a phone: above the upper three regions, and below the others. */
export function drawSmallLabel(pen, { centres, radius, extent }, position, scene) {
  const [[x, y], region, isOwn] = [centres[position], scene.regions[position], position === scene.own];
  const pledge = scene.deals && openPledge(scene.deals, position);
  const top = y < extent[1] / 2 ? y - radius - 44 : y + radius + 20;
  const cases =
    region.infected === undefined ? `${short(region.confirmed)} reported` : `${short(region.infected)} infected`;
  const name = `${NAMES[position]}${isOwn ? " (you)" : ""}`;
  pen.text(name, x, top, {
    size: isOwn ? 12 : 15,
    weight: 600,
    family: "serif",
    fill: COLOURS[position],
    align: "center",
  });
  pen.text(cases, x, top + 16, { size: 12.5, weight: 700, fill: "red", align: "center" });
  pen.text(`lock ${region.lockdown} · test ${region.testing}`, x, top + 30, {
    size: 11.5,
    fill: "muted",
    align: "center",
  });
  if (pledge) drawSmallPledge(pen, x, y + radius * 0.4, pledge);
  drawHospital(pen, x, y + radius * 0.85, region.hospital, 10);
  if (!region.say) return;
  pen.box(x + radius - 14, y - radius - 2, 22, 15, [7, 7, 7, 1], {
    fill: COLOURS[position],
    stroke: "panel",
    width: 1.5,
  });
  pen.dots(
    [-8, -3, 2].map((offset) => [x + radius + offset, y - radius + 5.5]),
    1.4,
    { fill: "panel" },
  );
}
