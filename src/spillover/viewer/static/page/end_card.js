/** The card that closes a replay. */

import { h, iconButton, onChange, tinted } from "viewer/dom.js";
import { exact } from "viewer/numbers.js";
import { token } from "viewer/parts/frame.js";

/** @param {import("viewer/page/page.js").Replay} replay */
export function endCard({ timeline, story, seats }, onReplay) {
  const { game, stop } = timeline.recording;
  const { title, text, columns } = story.ending(timeline);
  const scores = timeline.scores(timeline.lastTick);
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
    : timeline.endedByRules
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
