/** The page of a server that has no game yet. */

import { menuForm } from "live/solo/menu.js";
import { fill, h } from "viewer/dom.js";
import { masthead } from "viewer/parts/frame.js";

const { menu, styles } = JSON.parse(document.getElementById("contents").textContent);

document.head.append(h("style", {}, styles));
fill(
  document.body,
  masthead("New game", "Games in which one player's choices land on the others. You take one seat, and bots take the rest."),
  h("main.panel.first-game", {}, menuForm(menu)),
);
