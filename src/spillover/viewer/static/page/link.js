/**
 * The address as a link to what the page shows: `#t=TICK` for a moment while it is paused, and `#turn=TURN&seat=SEAT`
 * for a decision while it is open.
 *
 * @typedef {{t?: number, turn?: number, seat?: number}} Place
 */

import { fill, h, icon, onChange } from "viewer/dom.js";
import { dialog } from "viewer/parts/dialog.js";

const KEYS = ["t", "turn", "seat"];
const REST_MS = 200; // browsers limit how often the address may change, so it waits for a drag to rest
const COPIED_MS = 2000;

/** A page that was handed to its frame as text, as in a notebook, has none. */
export const hasAddress = location.protocol !== "about:";

const fragmentOf = (url) => new URLSearchParams(new URL(url).hash.slice(1));

/** @returns {Place} */
export function placeIn(url) {
  const fields = [...fragmentOf(url)].filter(([key, text]) => KEYS.includes(key) && /^\d+$/.test(text));
  return Object.fromEntries(fields.map(([key, text]) => [key, Number(text)]));
}

function linkTo(place) {
  const [address, fields] = [new URL(location.href), fragmentOf(location.href)];
  for (const key of KEYS) fields.delete(key);
  for (const field of Object.entries(place)) fields.set(...field);
  address.hash = fields;
  return address.href;
}

/** Calls `go` with each place that the address is changed to. Returns the function that writes one there. */
export function followAddress(go, signal) {
  addEventListener("hashchange", ({ newURL }) => go(placeIn(newURL)), { signal });
  const write = (place) => hasAddress && !signal.aborted && history.replaceState(null, "", linkTo(place));
  let timer;
  return onChange((place) => {
    clearTimeout(timer);
    timer = setTimeout(write, REST_MS, place);
  });
}

/** @param {() => Place} stopAtPlace */
export function copyLinkButton(stopAtPlace) {
  const button = h("button.tool.copy-link", { type: "button", "aria-live": "polite", onclick: copy });
  const label = (symbol, text) => fill(button, icon(symbol), text);
  const reset = () => label("link", "Copy link");
  async function copy() {
    const link = linkTo(stopAtPlace());
    try {
      await navigator.clipboard.writeText(link);
      label("check", "Copied");
      setTimeout(reset, COPIED_MS);
    } catch {
      showForCopying(link);
    }
  }
  return reset();
}

/** A page has no clipboard over plain http, nor in most frames. */
function showForCopying(link) {
  const card = document.body.appendChild(dialog("Copy this link", h("p.link-to-copy", {}, link)));
  card.onclose = () => card.remove();
  card.showModal();
  getSelection().selectAllChildren(card.querySelector("p"));
}
