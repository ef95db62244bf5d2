/** The choice of a game, its variant and the opponents, from what the server offers. */

import { startForm } from "live/solo/requests.js";
import { field } from "live/widgets.js";
import { fill, h } from "viewer/dom.js";
import { capitalised } from "viewer/numbers.js";

const named = (options, name) => options.find((option) => option.name === name);

/** It opens on what is being played. */
export function menuForm({ games, playing }) {
  const details = h(".fields");
  const first = named(games, playing?.game) ?? games[0];
  const card = (game) =>
    h(
      "label.game",
      {},
      h("input", { type: "radio", name: "game", value: game.name, checked: game === first ? "" : null, onchange: () => open(game) }),
      h("span", {}, h("b", {}, capitalised(game.name)), h("span.hint", {}, game.summary)),
    );

  function open({ name, variants, opponents, fallback, settings }) {
    const now = playing?.game === name ? playing : { opponents: fallback };
    const changes = Object.entries(settings).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    fill(
      details,
      explainedMenu("Variant", "variant", variants, now.variant),
      explainedMenu("Opponents", "opponents", opponents, now.opponents),
      changes.length > 0 && h("p.hint", {}, `With the terminal's settings: ${changes.join(", ")}.`),
    );
  }

  open(first);
  const cards = h(".games", { role: "radiogroup", "aria-label": "Game" }, games.map(card));
  const warning = h("p.hint.under-way", {}, "This ends the game under way. What you have played of it is saved.");
  return startForm("new", {}, h("button.pill", {}, "Start the game"), cards, details, playing && warning);
}

/** Below it stands a sentence on the option that is chosen. */
function explainedMenu(label, name, options, chosen) {
  const summary = h("p.hint.summary");
  const explain = () => fill(summary, options[select.selectedIndex].summary);
  const items = options.map((option) => h("option", { selected: option.name === chosen ? "" : null }, option.name));
  const select = h("select", { name, "aria-label": label, onchange: explain }, items);
  explain();
  return field(label, null, select, summary);
}
