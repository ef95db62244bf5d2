/** The card that closes a replay. */

import { h, iconButton, onChange, tinted } from "viewer/dom.js";
import { exact } from "viewer/numbers.js";
import { token } from "viewer/parts.js";

/** @param {import("viewer/replay_page.js").Show} show */
export function endCard({ film, story, seats }, onReplay) {
  const { game, stop } = film.recording;
  const { title, text, columns } = story.ending(film);
  const scores = film.scores(film.lastTick);
  const order = [...seats.keys()].sort((a, b) => (game.sharedScore ? 0 : scores[b] - scores[a]));
  const rows = order.map((seat) =>
    h(
      "tr",
      { "data-seat": seat },
      h(
        "th",
        { scope: "row" },
        h(
          "span",
          {},
          token(seats[seat]),
          h("bdi", { title: seats[seat].name }, seats[seat].name),
          h("small", {}, seats[seat].alias),
        ),
      ),
      columns.map((column) => cell("td", column, column.values[seat])),
      h("td.score", {}, exact(scores[seat])),
    ),
  );
  const headings = h(
    "tr",
    {},
    h("th", {}, "Player"),
    columns.map((column) => cell("th", column, { text: column.label })),
    h("th", {}, "Score"),
  );
  const kicker = stop
    ? [`Stopped early: ${stop.ending}`, stop.cause].filter(Boolean).join(" · ")
    : film.endedByRules
      ? "Final result"
      : "Unfinished";
  const element = h(
    "section.end-card",
    { hidden: "", "aria-label": "Result" },
    iconButton("close", "Close", () => (element.hidden = true)),
    h("p.kicker", {}, kicker),
    h("h2", {}, title),
    h("p", {}, text),
    h("table", {}, h("thead", {}, headings), h("tbody", {}, rows)),
    h("button.pill", { type: "button", onclick: onReplay }, "Watch again"),
  );
  const show = onChange((atEnd) => (element.hidden = !atEnd));
  return { element, show };
}

function cell(tag, { essential }, value) {
  const { text, colour } = typeof value === "number" ? { text: exact(value) } : value;
  return h(`${tag}.${essential ? "essential" : "detail"}`, colour && tinted(colour), text);
}

/** Such as "Riverbend wins", from each seat's alias and score. */
export function winnerLine(aliases, scores) {
  const winners = aliases.filter((_, seat) => scores[seat] === Math.max(...scores));
  if (winners.length === 1) return `${winners[0]} wins`;
  return winners.length === aliases.length ? "A tie" : `${new Intl.ListFormat("en").format(winners)} tie`;
}
