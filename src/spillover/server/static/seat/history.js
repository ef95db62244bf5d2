/** A seat's past turns, newest first: a row of the game's own figures for each, or else its view in words. */

import { fill, h } from "viewer/dom.js";
import { dialog } from "viewer/parts/dialog.js";

/** @param {import("live/types.js").Controls} controls */
export function historyDialog(controls, turnName) {
  const contents = h(".history", { tabindex: 0 });
  const element = dialog("Your history", contents);
  const entries = [];
  const flag = ({ byFallback }) => byFallback && h("span.flag", {}, "bot");

  function table(latest) {
    const rows = latest.map((entry) => [entry, controls.history(entry.view)]);
    const headings = h("tr", {}, h("th", {}, turnName), rows[0][1].map(([label]) => h("th", {}, label)));
    const row = ([entry, cells]) => h("tr", {}, h("th", { scope: "row" }, entry.turn, " ", flag(entry)), cells.map(([, value]) => h("td", {}, value)));
    return h("table", {}, h("thead", {}, headings), h("tbody", {}, rows.map(row)));
  }

  const inWords = (entry) => [h("h3", {}, `After ${turnName} ${entry.turn} `, flag(entry)), h("pre", {}, entry.description)];

  function draw() {
    const latest = entries.toReversed();
    if (!latest.length) fill(contents, h("p.hint", {}, "Nothing has been played yet."));
    else fill(contents, controls.history ? table(latest) : latest.map(inWords));
  }

  return {
    element,
    button: h("button.tool", { type: "button", onclick: () => (draw(), element.showModal()) }, "History"),
    /** @param {import("live/types.js").LogEntry} entry */
    add(entry) {
      entries.push(entry);
      if (element.open) draw();
    },
  };
}
