/** The rules at hand: for a person first, and then word for word as a model gets them, with every public number. */

import { h } from "viewer/dom.js";
import { dialog } from "viewer/parts/dialog.js";

/** Both texts are the game's own Markdown, which the server has turned into HTML. No player's words are in them. */
export function rulesDialog({ rulebook, briefing, constants }) {
  const folded = (title, contents) => h("details", {}, h("summary", {}, title), contents);
  const texts = rulebook
    ? [prose(rulebook), folded("What a model is told", prose(briefing))]
    : [h("p.hint", {}, "These are the rules as a model is told them. Your controls write the reply for you."), prose(briefing)];
  const numbers = folded("Every number", h("pre", {}, Object.entries(constants).map(constant).join("\n")));
  return dialog("Rules", h(".rules", {}, texts, numbers));
}

const prose = (html) => Object.assign(h(".prose"), { innerHTML: html });
const constant = ([name, value]) => `${name}: ${JSON.stringify(value).replace(/[,:]/g, "$& ").replaceAll('"', "")}`;
