/** Who is at the table, and who is still deciding. */

import { fill, h, icon, onChange, tinted } from "viewer/dom.js";
import { counted, exact } from "viewer/numbers.js";
import { token } from "viewer/parts/frame.js";

export function roster() {
  const element = h("ul.roster", { "aria-label": "Players" });
  const render = onChange((seats) => fill(element, seats.map(chip)));
  const show = ({ phase, seats, you }, colourOf) =>
    render(seats.map((seat) => ({ ...seat, colour: colourOf(seat.alias), state: stateOf(seat, phase), isYou: seat.alias === you?.alias })));
  return { element, show };
}

function stateOf({ connected, deciding }, phase) {
  if (!connected) return phase === "lobby" ? "open" : "away";
  if (phase === "lobby") return "ready";
  return deciding ? "deciding" : "decided";
}

const ownState = (state) => (state === "deciding" ? "your move" : `you, ${state}`);

const chip = ({ alias, colour, state, isYou, name, score, fallbacks }) =>
  h(
    "li",
    { ...tinted(colour), "data-state": state },
    token({ alias, colour }),
    h(
      "span",
      {},
      h("b", {}, alias),
      name && h("bdi", {}, alias.startsWith(name) ? exact(score) : `${exact(score)} · ${name}`),
      h("span.state", {}, ["decided", "ready"].includes(state) && icon("check"), isYou ? ownState(state) : state, fallbacks > 0 && h("span.flag", {}, counted(fallbacks, "fallback"))),
    ),
  );
