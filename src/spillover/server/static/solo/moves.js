/** The review of the person's moves, in the viewer's own words and chart, and a way back to any of them. */

import { ask, startForm } from "live/solo/requests.js";
import { fill, h, iconButton } from "viewer/dom.js";
import { clamp, range } from "viewer/numbers.js";
import { charts } from "viewer/parts/charts.js";
import { regretChart, reviewOf } from "viewer/review/review.js";

/**
 * A turn can be tried again at once, while the review is still being worked out. `onPage` then gets a replay that has
 * it. `lookBack(view, played)`, in a game with a board, shows an earlier view there.
 * @param {{turns: number, story: import("viewer/types.js").Story, seats: import("viewer/types.js").Seat[]}} game
 */
export function moves({ id }, { turns, story, seats }, { lookBack, onPage }) {
  const { turnName } = story;
  const chart = h(".regrets", {}, h("p.hint", { role: "status" }, "Your moves are being reviewed…"));
  const [verdict, method] = [h("section.review"), h("details.hint.method")];
  const options = range(turns).map((index) => h("option", { value: index + 1 }, `${turnName} ${index + 1}`));
  const choice = h("select", { name: "turn", "aria-label": turnName, onchange: () => pick(+choice.value) }, options);
  const step = (name, label, steps) => iconButton(name, label, () => pick(clamp(+choice.value + steps, 1, turns)));
  const stepper = h(".stepper", {}, step("back", "Earlier", -1), choice, step("forward", "Later", 1));
  let [review, views, picked] = [null, null, null];

  function pick(turn) {
    choice.value = picked = turn;
    if (!review) return;
    explain(turn);
    lookBack?.(views[turn - 1], turn - 1);
  }

  function explain(turn) {
    choice.value = turn;
    fill(verdict, reviewOf({ story, reviews: [{ ...review, notes: [] }], seats }, turn, review.seat));
    chart.querySelectorAll(".bar").forEach((bar, index) => bar.setAttribute("aria-current", index + 1 === turn));
  }

  function show(answer) {
    [review, views] = [{ ...answer.review, isOwn: true }, answer.views];
    const byTurn = { timeline: { startOf: (turn) => turn - 1 }, story, seats, reviews: [review] };
    const title = `Points lost against ${review.reference}, by ${turnName.toLowerCase()}`;
    const regrets = charts([{ ...regretChart(byTurn, pick), title }], turns, () => {});
    fill(chart, regrets.element);
    fill(method, h("summary", {}, "How this is worked out"), review.notes.map((note) => h("p", {}, note)));
    for (const { turn, verdict, source } of review.rows)
      fill(options[turn - 1], [`${turnName} ${turn}`, verdict, source === "fallback" && "a bot's move"].filter(Boolean).join(" · "));
    if (picked) pick(picked);
    else explain(review.rows.reduce((worst, row) => (row.regret > worst.regret ? row : worst)).turn);
    if (answer.page) onPage(answer.page);
  }

  ask("GET", "review", { id }).then(show, ({ message }) => fill(chart, h("p.hint", {}, message)));
  const again = startForm("again", { id }, h("button.pill", {}, "Try again from this turn"), stepper);
  const hint = lookBack && h("p.hint", {}, `Pick a ${turnName.toLowerCase()}, and the board shows what you saw before it.`);
  return [h("h2", {}, "Your moves"), hint, chart, again, verdict, method];
}
