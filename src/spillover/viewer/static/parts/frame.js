/** The parts that frame a board on any page: the masthead, the clock and figures above it, the legend below. */

import { fill, h, onChange, tinted } from "viewer/dom.js";
import { capitalised, clamp } from "viewer/numbers.js";
import { Pen } from "viewer/pen.js";
import { onThemeChange, themeButton } from "viewer/theme.js";

const SWATCH_UNITS = 20;
const SWATCH_SCALE = 4;

export const masthead = (title, about, ...tools) =>
  h(
    "header.masthead",
    {},
    h(".title", {}, h("span.brand", {}, "Spillover"), h("h1", {}, capitalised(title))),
    h("p.about", {}, about),
    h(".tools", {}, tools, themeButton()),
  );

/** @param {import("viewer/types.js").Board} board */
export function scoreboard(board) {
  const element = h(".scoreboard");
  const render = onChange(({ clock, figures }) => {
    const time = h(".clock", {}, h("strong", {}, clock.now), " ", h("span", {}, clock.of));
    fill(element, time, h("dl.figures", {}, figures.map(figure)));
  });
  return { element, show: (scene) => render({ clock: board.clock(scene), figures: board.figures(scene) }) };
}

const figure = ({ label, value, colour = "ink", share }) =>
  h("div", tinted(colour), h("dt", {}, label), h("dd", {}, value, share !== undefined && meter(share)));

export const meter = (share) => h("span.meter", { style: { "--share": clamp(share) } });

/** @param {import("viewer/types.js").Board} board */
export function legend(board, signal) {
  const element = h("ul.legend", { "aria-label": "Legend" });
  let scene;
  const labels = () => board.legend.map(({ label }) => (typeof label === "function" ? label(scene) : label));
  const entry = (label, index) => label && h("li", {}, swatch(board.legend[index].paint, scene), label);
  const render = () => scene && fill(element, labels().map(entry));
  const renderIfChanged = onChange(render);
  onThemeChange(render, signal);
  function show(shown) {
    scene = shown;
    renderIfChanged(labels());
  }
  return { element, show };
}

function swatch(paint, scene) {
  const pixels = SWATCH_UNITS * SWATCH_SCALE;
  const canvas = h("canvas", { width: pixels, height: pixels, "aria-hidden": true });
  const pen = new Pen(canvas, SWATCH_SCALE);
  pen.at(SWATCH_UNITS / 2, SWATCH_UNITS / 2, {}, () => paint(pen, scene));
  return canvas;
}

/** A seat's colour with its initial, so that the colour never has to be told apart alone. */
export function token({ alias, colour }) {
  const look = tinted(colour, { color: `var(--on-${colour}, var(--panel))` });
  return h("span.token", { ...look, "aria-hidden": true }, alias.match(/\d+$/)?.[0] ?? [...alias][0]);
}
