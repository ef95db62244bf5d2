/** Charts over the whole episode. What lies beyond the cursor is veiled, and a click or a drag moves it. */

import { h, onChange, svg, tinted } from "viewer/dom.js";
import { clamp, exact, short } from "viewer/numbers.js";

const SIDE = 1000; // of the square in which lines are drawn, before it is stretched to fit
const HEADROOM = 1.04;

/** @param {import("viewer/types.js").Chart[]} specs  @param {(tick: number) => void} onSeek */
export function charts(specs, lastTick, onSeek) {
  const all = specs.map((spec) => chart(spec, lastTick, onSeek));
  return {
    element: h(
      "section.charts",
      { "aria-label": "Charts" },
      all.map(({ element }) => element),
    ),
    show: (position) => all.forEach((one) => one.show(position)),
  };
}

function chart({ title, lines, bars = [], mark, logarithmic, unit = "" }, lastTick, onSeek) {
  const { low, high, height } = verticalScale(
    [...lines.flatMap((line) => line.values), ...bars.flatMap((bar) => [0, bar.value]), mark?.value ?? []].flat(),
    logarithmic,
  );
  const paths = lines.map(({ values, colour, dotted }) => {
    const points = values.map(
      (value, tick) => `${((tick / (lastTick || 1)) * SIDE).toFixed(1)},${((1 - height(value)) * SIDE).toFixed(1)}`,
    );
    return svg("polyline", { points: points.join(" "), class: dotted ? "dotted" : null, ...tinted(colour) });
  });
  const seek = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    if (event.type === "click" || event.buttons) onSeek(Math.round(clamp((event.clientX - left) / width) * lastTick));
  };
  const veil = h(".veil");
  const plot = h(
    ".plot",
    { onclick: seek, onpointermove: seek },
    svg(
      "svg",
      { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none", role: "img", "aria-label": title },
      paths,
    ),
    veil,
    bars.map((bar) => barElement(bar, height, lastTick)),
    mark &&
      h(
        height(mark.value) > 0.8 ? ".level.high" : ".level",
        { style: { bottom: `${height(mark.value) * 100}%` } },
        h("span", {}, mark.label),
      ),
  );
  const readouts = lines
    .filter((line) => line.label)
    .map((line) => ({ line, element: h("span", tinted(line.colour)) }));
  const axis = h(
    ".axis",
    {},
    [high, low].map((value) => h("span", {}, short(value) + unit)),
  );
  const caption = h(
    "figcaption",
    {},
    h("b", {}, title),
    readouts.map(({ element }) => element),
  );

  const showTick = onChange((tick) => {
    for (const { line, element } of readouts) element.textContent = `${line.label} ${exact(line.values[tick])}${unit}`;
  });
  function show(position) {
    veil.style.transform = `translateX(${(position / (lastTick || 1)) * 100}%)`;
    showTick(Math.ceil(position));
  }
  return { element: h("figure.chart", {}, caption, axis, plot), show };
}

/** A button as tall as the plot, so that a bar of no height can be picked too. */
function barElement({ start, width, value, colour, text, onPick }, height, lastTick) {
  const percent = (share) => `${100 * share}%`;
  const [bottom, top] = [Math.min(0, value), Math.max(0, value)].map(height);
  const onclick = (event) => (event.stopPropagation(), onPick());
  const place = { left: percent(start / lastTick), width: percent(width / lastTick) };
  return h(
    "button.bar",
    { type: "button", title: text, onclick, ...tinted(colour, place) },
    h("i", { style: { bottom: percent(bottom), height: percent(top - bottom) } }),
  );
}

/** `height(value)` is 0 at the bottom of the plot and 1 at the top. */
function verticalScale(values, logarithmic) {
  const scaled = logarithmic ? (value) => Math.log(Math.max(1, value)) : (value) => value;
  const least = values.reduce((a, b) => Math.min(a, b), Infinity);
  const low = logarithmic ? 10 ** Math.floor(Math.log10(Math.max(1, least))) : Math.min(0, least);
  const high = values.reduce((a, b) => Math.max(a, b), low + 1);
  return { low, high, height: (value) => (scaled(value) - scaled(low)) / (scaled(high) - scaled(low)) / HEADROOM };
}
