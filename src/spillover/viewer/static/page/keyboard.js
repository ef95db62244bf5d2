/** Keyboard control, and the card that lists it. */

import { h, iconButton } from "viewer/dom.js";
import { dialog } from "viewer/parts/dialog.js";

/** Listens until `signal` aborts. Returns the button that opens the list of keys, and that list. */
export function keyboard({ playhead, timeline, events, result }, signal) {
  const seekTurn = (turn) => playhead.seek(timeline.startOf(Math.max(1, turn)));
  const bindings = [
    ["Space", "Play or pause", { " ": () => playhead.toggle() }],
    [
      "← →",
      "A tick back or on",
      { ArrowLeft: () => playhead.seek(playhead.tick - 1), ArrowRight: () => playhead.seek(playhead.tick + 1) },
    ],
    [
      "[ ]",
      "A turn back or on",
      {
        "[": () => seekTurn(timeline.turnAt(playhead.tick)),
        "]": () => seekTurn(timeline.turnAt(playhead.tick + 1) + 1),
      },
    ],
    ["P N", "The previous or next event", { p: events.previous, n: events.next }],
    ["Home End", "The start or the end", { Home: () => playhead.seek(0), End: () => playhead.seek(timeline.lastTick) }],
    [
      "− +",
      "Slower or faster",
      { "-": () => playhead.changeSpeed(-1), "+": () => playhead.changeSpeed(1), "=": () => playhead.changeSpeed(1) },
    ],
    ["L", "Loop", { l: () => playhead.set({ looping: !playhead.looping }) }],
    ["Esc", "Close the result", { Escape: result.close }],
  ];
  const actions = new Map(bindings.flatMap(([, , keys]) => Object.entries(keys)));

  // A click leaves the focus on a control too, but only someone who came there by Tab means their keys for it.
  let cameByTab = false;
  addEventListener("pointerdown", () => (cameByTab = false), { signal });

  function onKey(event) {
    cameByTab ||= event.key === "Tab";
    const action = actions.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const controls = event.key === " " ? "select, button, [type=file]" : "select";
    const isTaken = document.querySelector("dialog[open]") || (cameByTab && event.target.matches(controls));
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
  addEventListener("keydown", onKey, { signal });

  const rows = bindings.map(([keys, effect]) => [
    h(
      "dt",
      {},
      keys.split(" ").map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, effect),
  ]);
  const card = dialog("Keys", h("dl.keys", {}, rows));
  return { button: iconButton("help", "Keys", () => card.showModal()), card };
}
