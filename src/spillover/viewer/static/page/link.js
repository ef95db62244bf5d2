/**
 * The address as a link to what the page shows: `#t=TICK` for a moment while it is paused, and `#turn=TURN&seat=SEAT`
 * for a decision while it is open.
 *
 * @typedef {{t?: number, turn?: number, seat?: number}} Place
 */

import { onChange } from "viewer/dom.js";

const KEYS = ["t", "turn", "seat"];
const REST_MS = 200; // browsers limit how often the address may change, so it waits for a drag to rest

const fragmentOf = (url) => new URLSearchParams(new URL(url).hash.slice(1));

/** @returns {Place} */
export function placeIn(url) {
  const fields = [...fragmentOf(url)].filter(([key, text]) => KEYS.includes(key) && /^\d+$/.test(text));
  return Object.fromEntries(fields.map(([key, text]) => [key, Number(text)]));
}

/** Calls `go` with each place that the address is changed to. Returns the function that writes one there. */
export function followAddress(go, signal) {
  addEventListener("hashchange", ({ newURL }) => go(placeIn(newURL)), { signal });

  function write(place) {
    const [address, fields] = [new URL(location.href), fragmentOf(location.href)];
    for (const key of KEYS) fields.delete(key);
    for (const field of Object.entries(place)) fields.set(...field);
    address.hash = fields;
    if (!signal.aborted && address.protocol !== "about:") history.replaceState(null, "", address);
  }

  let timer;
  return onChange((place) => {
    clearTimeout(timer);
    timer = setTimeout(write, REST_MS, place);
  });
}
