/** What a seat knew in a turn: its picture of the board, its decision and, given a transcript, its exchange with the model. */

import { fill, h, iconButton, tinted } from "viewer/dom.js";
import { clamp, whole } from "viewer/numbers.js";
import { flagsOf } from "viewer/page/feed.js";
import { dial } from "viewer/page/plates.js";
import { dialog } from "viewer/parts/dialog.js";
import { Stage } from "viewer/parts/stage.js";
import { reviewOf, verdictFlag } from "viewer/review/review.js";

const SOURCES = {
  bot: "A built-in bot decided this.",
  player: "The player's first answer.",
  retry: "The player's second answer, after one that was invalid.",
  fallback: "The fallback bot played in the player's stead.",
};

/**
 * @param {import("viewer/page/page.js").Replay} replay
 * @param {() => void} onChange  Of the decision that is open.
 */
export function inspector(replay, onChange, ...tools) {
  const { timeline, board, story, seats, transcript, reviews, signal } = replay;
  const seatChoice = h(
    "select",
    { "aria-label": "Seat", onchange: render },
    seats.map(() => h("option")),
  );
  const turnChoice = h("input", { type: "number", min: 1, max: timeline.lastTurn, onchange: render });
  const step = (steps) => () => {
    turnChoice.valueAsNumber += steps;
    render();
  };
  const stage = story.conceal && new Stage(board, undefined, signal);
  const [decided, review, exchange] = ["decided", "review", "exchange"].map((name) => h(`section.${name}`));
  const element = dialog(
    "What the seat knew",
    h(
      ".choices",
      {},
      seatChoice,
      h("label", {}, story.turnName, turnChoice),
      iconButton("back", "Earlier", step(-1)),
      iconButton("forward", "Later", step(1)),
      tools,
    ),
    h(
      ".knowledge",
      {},
      stage && h("section", {}, h("h3", {}, "What it could see of the board"), stage.element),
      decided,
    ),
    review,
    exchange,
  );
  element.classList.add("inspector");
  element.onclose = onChange;
  let shown = null;

  function render() {
    const [seat, turn] = [
      seatChoice.selectedIndex,
      clamp(Math.round(turnChoice.valueAsNumber) || 1, 1, timeline.lastTurn),
    ];
    const decision = timeline.decisions(turn)[seat];
    const { dials = [] } = board.seats(story.scene(timeline, timeline.startOf(turn) + 1))[seat];
    shown = { turn, seat };
    turnChoice.value = turn;
    const players = timeline.playersIn(turn);
    seats.forEach(({ alias }, index) => fill(seatChoice.options[index], `${alias}: ${players[index].name}`));
    element.classList.toggle("reviewed", fill(review, reviewOf(replay, turn, seat)).hasChildNodes());
    stage?.show(story.conceal(story.scene(timeline, timeline.startOf(turn)), seat));
    fill(
      decided,
      h("h3", {}, "It decided"),
      h("p.verdict", {}, story.decision(timeline, turn, seat), flagsOf(decision), verdictFlag(reviews, turn, seat)),
      h(".dials", tinted(seats[seat].colour), dials.map(dial)),
      h("p.hint", {}, SOURCES[decision.source], decision.latencyMs > 0 && ` It took ${seconds(decision.latencyMs)}.`),
      decision.say && [h("h3", {}, "It said"), h("p", { dir: "auto" }, decision.say)],
      decision.notes && [h("h3", {}, "Its private notes"), h("p.notes", { dir: "auto" }, decision.notes)],
    );
    fill(exchange, exchangeOf(transcript, turn, seat));
    onChange();
  }

  function open(turn, seat) {
    if (!timeline.lastTurn) return;
    [turnChoice.value, seatChoice.selectedIndex] = [turn, seat];
    element.showModal();
    render();
  }
  return { element, open, decision: () => (element.open ? shown : null) };
}

function exchangeOf(transcript, turn, seat) {
  if (!transcript)
    return h(
      "p.hint",
      {},
      "Prompts and raw answers are private. “spillover view FILE --transcript PATH” makes a page with them.",
    );
  const line = transcript.find((line) => line.type === "decision" && line.turn === turn && line.seat === seat);
  const attempts = listed(line?.attempts);
  if (!attempts.length) return h("p.hint", {}, "The transcript has no exchange for this decision.");
  const header = transcript.find((line) => line.type === "header");
  const latestPlayer = listed(header?.seats).find((entry) => entry.seat === seat);
  const system = turn < header?.firstTurn ? line.system : latestPlayer?.system;
  return [passage("System prompt", system, false), attempts.map(attemptOf)];
}

const listed = (value) => (Array.isArray(value) ? value.filter(Boolean) : []);

function attemptOf(
  { prompt, settings, model, output, reasoning, verdict, problem, latencyMs, inputTokens, outputTokens, cost },
  index,
) {
  const known = Number.isFinite;
  const facts = [
    model,
    known(latencyMs) && seconds(latencyMs),
    known(inputTokens) && `${whole(inputTokens)} tokens in`,
    known(outputTokens) && `${whole(outputTokens)} out`,
    known(cost) ? `$${cost.toPrecision(2)}` : cost && `cost ${cost}`,
  ];
  return h(
    "article.attempt",
    {},
    h(
      "h3",
      {},
      `Attempt ${index + 1}`,
      verdict && h(verdict === "valid" ? "span.flag.good" : "span.flag", {}, verdict),
    ),
    h("p.hint", {}, facts.filter(Boolean).join(" · ")),
    passage("Prompt", prompt, false),
    passage("Settings", Object.keys(settings ?? {}).length ? settings : null, false),
    passage("Reasoning", reasoning, true),
    passage("Answer", output, true),
    problem && h("p.problem", { dir: "auto" }, problem),
  );
}

function passage(title, content, open) {
  const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
  return (
    Boolean(content) &&
    h("details", { open: open ? "" : null }, h("summary", {}, title), h("pre", { dir: "auto" }, text))
  );
}

const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(1)} s`;
