/** A link to a moment: `#t=TICK` moves the playhead, and follows it while it is paused. */

import { onChange } from "viewer/dom.js";

const REST_MS = 200; // browsers limit how often the address may change, so it waits for a drag to rest

const fragmentOf = (url) => new URLSearchParams(new URL(url).hash.slice(1));

function tickIn(url) {
  const text = fragmentOf(url).get("t");
  return /^\d+$/.test(text) ? Number(text) : null;
}

export function linkToMoment(playhead, signal) {
  addEventListener("hashchange", ({ newURL }) => tickIn(newURL) === null || playhead.seek(tickIn(newURL)), { signal });

  function write(moment) {
    const [address, fields] = [new URL(location.href), fragmentOf(location.href)];
    if (moment === null) fields.delete("t");
    else fields.set("t", moment);
    address.hash = fields;
    if (!signal.aborted && address.protocol !== "about:") history.replaceState(null, "", address);
  }

  let timer;
  const writeSoon = onChange((moment) => {
    clearTimeout(timer);
    timer = setTimeout(write, REST_MS, moment);
  });
  return {
    tick: tickIn(location.href),
    follow: () => writeSoon(playhead.playing || playhead.atEnd ? null : playhead.tick),
  };
}
