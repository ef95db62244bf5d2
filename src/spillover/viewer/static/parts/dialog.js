import { h, iconButton } from "viewer/dom.js";

/** A modal card that closes on Escape, on its button, and on a click beside it. */
export function dialog(title, ...contents) {
  const close = () => element.close();
  const header = h("header", {}, h("h2", {}, title), iconButton("close", "Close", close));
  const element = h(
    "dialog",
    { "aria-label": title, onclick: (event) => event.target === element && close() },
    h(".sheet", {}, header, contents),
  );
  return element;
}
