/** The rules at hand: the briefing that a model gets, and every public number. */

import { dialog } from "viewer/parts/dialog.js";
import { h } from "viewer/dom.js";

export function rulesDialog({ briefing, constants }) {
  const numbers = h("details", {}, h("summary", {}, "Every number"), h("pre", {}, Object.entries(constants).map(constant).join("\n")));
  return dialog("Rules", h(".briefing", {}, briefing.split("\n").filter(Boolean).map(paragraph), numbers));
}

const constant = ([name, value]) => `${name}: ${JSON.stringify(value).replace(/[,:]/g, "$& ").replaceAll('"', "")}`;

/** A briefing has a line for each heading, list item and paragraph, and marks names with backticks. */
function paragraph(line) {
  const [, mark = "", text] = line.match(/^(#+ |- |\d+\. )?(.*)/);
  const words = text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
  if (mark.startsWith("#")) return mark !== "# " && h("h3", {}, words);
  return mark ? h("p.point", { "data-mark": mark === "- " ? "•" : mark }, words) : h("p", {}, words);
}
