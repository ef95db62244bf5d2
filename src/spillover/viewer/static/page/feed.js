/** Decisions, talk and events up to the cursor, newest first. */

import { h, onChange, tinted } from "viewer/dom.js";
import { range } from "viewer/numbers.js";
import { verdictFlag } from "viewer/review/review.js";

const MOST_SHOWN = 40;

/** What marks a decision as something other than a player's first answer, taken as it stood. */
export function flagsOf({ source, cause, corrected }) {
  const flags = [
    source === "fallback" && h("span.flag", {}, cause ? `fallback: ${cause.replaceAll("_", " ")}` : "fallback"),
    source === "retry" && h("span.flag.mild", {}, "second try"),
    corrected && h("span.flag.mild", {}, "corrected"),
  ];
  return flags.filter(Boolean);
}

/** @param {import("viewer/page/page.js").Replay} replay  @param {(turn: number, seat: number) => void} onPick */
export function feed({ timeline, story, seats, moments, reviews }, onPick) {
  const turnEntries = range(timeline.lastTurn).map((index) => ({
    tick: timeline.startOf(index + 1) + 1,
    build: () => turnEntry(index + 1),
  }));
  const momentEntries = moments.map(({ tick, text, colour, minor }) => ({
    tick,
    build: () => h(minor ? "li.moment.minor" : "li.moment", tinted(colour), text),
  }));
  const entries = [...turnEntries, ...momentEntries].sort((a, b) => a.tick - b.tick);
  const list = h("ol", { tabindex: 0, "aria-label": "Decisions and talk, newest first" });

  function turnEntry(turn) {
    const lines = timeline.decisions(turn).map((decision, seat) => {
      const heading = h(
        "span",
        {},
        h("b", {}, seats[seat].alias),
        " ",
        story.decision(timeline, turn, seat),
        flagsOf(decision),
        verdictFlag(reviews, turn, seat),
      );
      const talk = decision.say && h("q", { dir: "auto" }, decision.say);
      return h(
        "button.decision",
        { type: "button", onclick: () => onPick(turn, seat), ...tinted(seats[seat].colour) },
        heading,
        talk,
      );
    });
    return h("li.turn", {}, h("h3", {}, `${story.turnName} ${turn}`), lines);
  }

  // Only the entries that come or go are touched: laying out text is most of what a seek costs.
  const placeholder = h("li.empty", {}, "Nothing has been decided yet.");
  const render = onChange((count) => {
    const latest = entries.slice(Math.max(0, count - MOST_SHOWN), count).reverse();
    const wanted = count ? latest.map((entry) => (entry.element ??= entry.build())) : [placeholder];
    for (const element of [...list.children]) if (!wanted.includes(element)) element.remove();
    wanted.forEach((element, place) => element.parentNode || list.insertBefore(element, list.children[place] ?? null));
  });

  return {
    element: h("section.feed", {}, h("h2", {}, "Decisions and talk", h("small", {}, "pick one to see more")), list),
    show: (tick) => render(entries.findLastIndex((entry) => entry.tick <= tick) + 1),
  };
}
