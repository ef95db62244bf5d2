/** The person's score, beside what bots score in the same seat on the same seed. */

import { ask } from "live/solo/requests.js";
import { fill, h, tinted } from "viewer/dom.js";
import { exact, short } from "viewer/numbers.js";

const ROLES = { fallback: "the fallback bot", expert: "plays to win", fair: "plays fair" };

export function comparison({ id, lastScore }, own) {
  const heading = h("h3", {}, "In your seat, on this seed");
  const element = h("section.comparison", {}, heading, h("p.hint", {}, "The bots are playing your game…"));

  function row({ name, note, score, isOwn }) {
    const lead = own - score;
    const gap = lead ? `you ${lead > 0 ? "+" : ""}${(Math.abs(lead) < 1000 ? exact : short)(lead)}` : "level";
    return h(
      isOwn ? "li.you" : "li",
      {},
      h("span.who", {}, h("b", {}, name), note && h("span.hint", {}, note)),
      !isOwn && h("span.flag.judged", tinted(lead > 0 ? "green" : "muted"), gap),
      h("b", {}, exact(score)),
    );
  }

  function show({ bots, standIn }) {
    const rows = [
      { name: "You", score: own, isOwn: true },
      ...(lastScore === null ? [] : [{ name: "Your last try", score: lastScore }]),
      ...bots.map(({ name, role, score }) => ({ name, note: ROLES[role], score })),
    ];
    const note = standIn && h("p.hint", {}, `In the bots' games, ${standIn} stands in for the players that are not bots.`);
    fill(element, heading, h("ol", {}, rows.toSorted((a, b) => b.score - a.score).map(row)), note);
  }

  ask("GET", "comparison", { id }).then(show, ({ message }) => fill(element, heading, h("p.hint", {}, message)));
  return element;
}
