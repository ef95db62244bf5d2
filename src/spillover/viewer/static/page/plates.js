/** A plate for each seat: who plays it, how it stands, and how often the fallback had to play for it. */

import { fill, h, onChange } from "viewer/dom.js";
import { counted, exact } from "viewer/numbers.js";
import { meter, token } from "viewer/parts/frame.js";
import { playerName } from "viewer/parts/names.js";

/**
 * @typedef {import("viewer/types.js").Seat & {name: string, score: number, fallbacks: number}} Standing
 * @param {string[]} names  Of all who play in the game.
 * @param {(seat: number) => void} onPick
 */
export function plates(seats, names, onPick) {
  const all = Array.from({ length: seats }, (_, seat) => plate(names, () => onPick(seat)));
  return {
    element: h(
      "section.plates",
      { "aria-label": "Players" },
      all.map(({ element }) => element),
    ),
    /** @param {Standing[]} standings */
    show: (standings) => standings.forEach((standing, seat) => all[seat].show(standing)),
  };
}

function plate(names, onclick) {
  // Only text changes on each tick: replacing the elements under a pressed pointer would lose the click.
  const [mark, name, role, score, flag, gauges] = [
    "span",
    "span",
    "span.role",
    "span.score",
    "span.flag",
    "span.dials",
  ].map((selector) => h(selector));
  const element = h("button.plate", { type: "button", onclick }, mark, name, score, role, flag, gauges);
  const showSeat = onChange((seat) => {
    fill(mark, token(seat));
    fill(name, playerName(seat.name, names));
    element.style.setProperty("--tint", `var(--${seat.colour})`);
  });
  const showDials = onChange((dials) => fill(gauges, dials.map(dial)));
  function show(standing) {
    showSeat({ alias: standing.alias, colour: standing.colour, name: standing.name });
    showDials(standing.dials ?? []);
    role.textContent = [standing.alias, standing.facts].filter(Boolean).join(" · ");
    score.textContent = exact(standing.score);
    flag.textContent = standing.fallbacks ? counted(standing.fallbacks, "fallback") : "";
  }
  return { element, show };
}

export const dial = ({ label, value, low, high }) =>
  h("span.dial", {}, h("span", {}, label), h("b", {}, exact(value)), meter((value - low) / (high - low)));
