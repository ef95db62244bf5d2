/** The card that closes a replay. */

import { h, iconButton, tinted } from "viewer/dom.js";
import { whyStopped } from "viewer/ending.js";
import { exact } from "viewer/numbers.js";
import { token } from "viewer/parts/frame.js";
import { playerName } from "viewer/parts/names.js";

/**
 * Once closed, the card stays away until `button` calls it back, so that the last ticks can be studied.
 * @param {import("viewer/page/page.js").Replay} replay
 */
export function endCard({ timeline, story, seats, names }, onReplay) {
  const { game, stop } = timeline.recording;
  const { title, text, columns } = story.ending(timeline);
  const scores = timeline.scores(timeline.lastTick);
  const order = [...seats.keys()].sort((a, b) => (game.sharedScore ? 0 : scores[b] - scores[a]));
  const rows = order.map((seat) =>
    h(
      "tr",
      { "data-seat": seat },
      h("th", { scope: "row" }, player(seats[seat], names)),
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
  const kicker = stop ? whyStopped(stop) : timeline.endedByRules ? "Final result" : "Unfinished";
  const element = h(
    "section.end-card",
    { hidden: "", "aria-label": "Result" },
    iconButton("close", "Close", () => setWanted(false)),
    h("p.kicker", {}, kicker),
    h("h2", {}, title),
    h("p", {}, text),
    h("table", {}, h("thead", {}, headings), h("tbody", {}, rows)),
    h("button.pill", { type: "button", onclick: onReplay }, "Watch again"),
  );
  const button = h("button.tool.result", { type: "button", hidden: "", onclick: () => setWanted(true) }, "Result");
  let [isWanted, isAtEnd] = [true, false];
  function show(atEnd) {
    isAtEnd = atEnd;
    element.hidden = !atEnd || !isWanted;
    button.hidden = !atEnd || isWanted;
  }
  function setWanted(wanted) {
    isWanted = wanted;
    show(isAtEnd);
  }
  return { element, button, show, close: () => isAtEnd && setWanted(false) };
}

function player(seat, rivals) {
  const names = seat.names.map((name, index) => [index > 0 && " → ", playerName(name, rivals)]);
  return h(".player", {}, token(seat), h("div", {}, h("span.names", {}, names), " ", h("small", {}, seat.alias)));
}

function cell(tag, { essential }, value) {
  const { text, colour } = typeof value === "number" ? { text: exact(value) } : value;
  return h(`${tag}.${essential ? "essential" : "detail"}`, colour && tinted(colour), text);
}
