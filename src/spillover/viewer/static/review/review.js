/**
 * A review of some seats' moves, as a chart, as marks, and beside a decision.
 *
 * @typedef {object} Review  What `spillover.review` gives. Its rows keep Python's keys.
 * @property {number} seat
 * @property {string} reference  The bot that the moves are compared with.
 * @property {number} stakes  The scale of the game's points.
 * @property {string[]} notes
 * @property {object[]} rows
 * @property {boolean} [isOwn]  Its reader played the seat.
 */

import { h, tinted } from "viewer/dom.js";
import { capitalised, clamp } from "viewer/numbers.js";
import { replyTable } from "viewer/review/reply_table.js";

const COLOURS = {
  blunder: "red",
  harmful: "red",
  mistake: "amber",
  costly: "amber",
  selfish: "amber",
  better: "green",
  generous: "blue",
  helpful: "blue",
};

const colourOf = ({ verdict }) => COLOURS[verdict] ?? "muted";

function find(reviews, turn, seat) {
  const review = reviews.find((review) => review.seat === seat);
  return { review, row: review?.rows.find((row) => row.turn === turn) };
}

/** In the unit and to the places that `spillover review` prints. */
function points(value, { stakes }, signDisplay = "negative") {
  const [scale, maximumFractionDigits, unit] =
    stakes >= 1e7 ? [1e6, 1, "M"] : [1, clamp(3 - Math.floor(Math.log10(stakes)), 0, 2), ""];
  const text = new Intl.NumberFormat("en", { maximumFractionDigits, signDisplay }).format(value / scale);
  return text === "0" ? text : text + unit;
}

const change = (value, review) => points(value, review, "exceptZero");

function summaryOf({ story, seats }, review, row) {
  const outcome = `${row.regret < 0 ? "gained" : "lost"} ${points(Math.abs(row.regret), review)}`;
  const verdict = row.verdict ? ` (${row.verdict})` : "";
  return `${story.turnName} ${row.turn}: ${seats[review.seat].alias} ${outcome} against ${review.reference}${verdict}`;
}

export function verdictFlag(reviews, turn, seat) {
  const { row } = find(reviews, turn, seat);
  return row?.verdict && h("span.flag.judged", tinted(colourOf(row)), row.verdict);
}

/** @param {import("viewer/page/page.js").Replay} replay  @returns {import("viewer/types.js").Mark[]} */
export const verdictMarks = (replay) =>
  replay.reviews.flatMap((review) =>
    review.rows
      .filter(({ verdict }) => verdict)
      .map((row) => ({
        tick: replay.timeline.startOf(row.turn) + 1,
        text: summaryOf(replay, review, row),
        colour: colourOf(row),
      })),
  );

/** A bar for each turn. Several seats share a turn's width, and are then told apart by their colours. */
export function regretChart(replay, onPick) {
  const { timeline, story, seats, reviews } = replay;
  const isOneSeat = reviews.length === 1;
  const bars = reviews.flatMap((review, place) =>
    review.rows.map((row) => {
      const start = timeline.startOf(row.turn);
      const width = (timeline.startOf(row.turn + 1) - start) / reviews.length;
      return {
        start: start + place * width,
        width,
        value: row.regret,
        colour: isOneSeat ? colourOf(row) : seats[review.seat].colour,
        text: summaryOf(replay, review, row),
        onPick: () => onPick(row.turn, review.seat),
      };
    }),
  );
  const whose = isOneSeat ? `: ${seats[reviews[0].seat].alias}` : "";
  return { title: `Regret by ${story.turnName.toLowerCase()}${whose}`, lines: [], bars };
}

/** What the reference would have done and what the difference came to, or nothing for a move that was not reviewed. */
export function reviewOf({ story, reviews, seats }, turn, seat) {
  const { review, row } = find(reviews, turn, seat);
  if (!row) return null;
  const isSame = JSON.stringify(row.reply) === JSON.stringify(row.expert);
  const replies = [row.reply, row.expert].map((reply) => story.replyInWords?.(reply, seat) ?? reply);
  const price = (own, figures) => priceList(review, seats, own, figures);
  const [they, their] = review.isOwn ? ["You", "your"] : ["It", "its"];
  const breach = ({ promise, gain, ...figures }) => [
    h("h3", {}, `Against keeping ${their} word`),
    h("p", {}, `${they} broke ${promise}.`, gain === null && " No move could have kept it."),
    gain !== null && price(gain, figures),
  ];
  return [
    h("h3", {}, `Against the bot ${review.reference}`),
    isSame
      ? h("p", {}, `${capitalised(review.reference)} would have made the same move.`)
      : [price(-row.regret, row), replyTable(...replies, review.reference)],
    row.breaches.map(breach),
    h(
      ".hint.method",
      {},
      ["The figure after ± is a standard error.", ...review.notes].map((note) => h("p", {}, note)),
    ),
  ];
}

function priceList(review, seats, own, { error, spillover, spillover_error, spillover_by_seat }) {
  const margin = (error) => h("small", {}, ` ±\u00a0${points(error, review)}`);
  const figure = (label, value, error) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, change(value, review), margin(error)));
  const self = review.isOwn ? "For you" : "For itself";
  const bySeat = spillover_by_seat
    .map((value, seat) => [seats[seat].alias, change(value, review)])
    .filter(([, text]) => text !== "0");
  return [
    h("dl.prices", {}, figure(self, own, error), figure("For the others", spillover, spillover_error)),
    h("p.hint", {}, bySeat.map((pair) => pair.join("\u00a0")).join(" · ")),
  ];
}
