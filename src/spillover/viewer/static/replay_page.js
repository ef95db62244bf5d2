/** The replay page: every part in its place, and all of them following the playhead. */

import { badge, warning } from "viewer/badge.js";
import { charts } from "viewer/charts.js";
import { fill, h } from "viewer/dom.js";
import { endCard } from "viewer/ending.js";
import { feed } from "viewer/feed.js";
import { inspector } from "viewer/inspector.js";
import { keyboard } from "viewer/keyboard.js";
import { followAddress, placeIn } from "viewer/link.js";
import { legend, masthead, scoreboard } from "viewer/parts.js";
import { plates } from "viewer/plates.js";
import { Playhead } from "viewer/playhead.js";
import { regretChart, verdictMarks } from "viewer/review.js";
import { Stage } from "viewer/stage.js";
import { reducedMotion } from "viewer/theme.js";
import { namesOf, takeovers } from "viewer/takeovers.js";
import { transport } from "viewer/transport.js";

/**
 * @typedef {object} Show
 * @property {import("viewer/timeline.js").Film} film
 * @property {import("viewer/types.js").Board} board
 * @property {import("viewer/types.js").Story} story
 * @property {(import("viewer/types.js").Seat & {name: string})[]} seats
 * @property {import("viewer/types.js").Moment[]} moments
 * @property {object[] | null} transcript
 * @property {import("viewer/review.js").Review[]} reviews
 */

/** Fill the document with a replay, and run it until `signal` aborts. */
export function present({ film, board, story, transcript, reviews }, { mismatch, looping, signal }) {
  const { game } = film.recording;
  const seats = board.seats(story.scene(film, 0)).map((seat, index) => ({ ...seat, name: namesOf(film, index) }));
  const moments = [...story.moments(film), ...takeovers(film, seats)];
  const show = { film, board, story, seats, transcript, reviews, moments };
  const marks = marksOf(show, mismatch);
  const playhead = new Playhead(film.lastTick, story.ticksPerSecond, () => signal.aborted || render());

  const knowledge = inspector(show, () => showPlace());
  function inspect(turn, seat) {
    playhead.seek(playhead.tick);
    knowledge.open(turn, seat);
  }
  function goToDecision(turn, seat) {
    playhead.seek(film.startOf(turn) + 1);
    knowledge.open(turn, seat);
  }
  const stage = board.draw && new Stage(board);
  const figures = scoreboard(board);
  const symbols = stage && legend(board);
  const table = plates(game.seats, (seat) => inspect(film.turnAt(playhead.tick) || 1, seat));
  const talk = feed(show, inspect);
  const regret = reviews.length ? [regretChart(show, goToDecision)] : [];
  const curves = charts([...regret, ...story.charts(film)], film.lastTick, (tick) => playhead.seek(tick));
  const controls = transport(playhead, marks, lanesOf(show), film);
  const result = endCard(show, () => playhead.play());
  const keys = keyboard(playhead, film, marks, signal);
  const fallbacks = fallbacksByTurn(film);

  const arena = h(".arena", {}, stage?.element ?? curves.element, result.element);
  fill(
    document.body,
    masthead(game.name, board.about, badge(film, mismatch), keys.button),
    mismatch && warning(mismatch),
    h(
      "main.replay",
      {},
      h("section.board-panel", {}, figures.element, arena, symbols?.element, controls.element),
      table.element,
      stage && curves.element,
      talk.element,
    ),
    knowledge.element,
    keys.card,
  );

  let shown = {};
  function showTick(tick) {
    const scene = story.scene(film, tick);
    shown = { tick, scene, previous: shown.tick === tick - 1 ? shown.scene : story.scene(film, Math.max(0, tick - 1)) };
    const turn = film.turnAt(tick);
    const [scores, counts, players] = [film.scores(tick), fallbacks[turn], film.playersIn(turn)];
    figures.show(scene);
    symbols?.show(scene);
    table.show(
      board
        .seats(scene)
        .map((seat, index) => ({ ...seat, name: players[index].name, score: scores[index], fallbacks: counts[index] })),
    );
    talk.show(tick);
    document.documentElement.dataset.tick = tick;
  }

  function render() {
    const { tick } = playhead;
    const position = reducedMotion.matches ? tick : playhead.position;
    if (tick !== shown.tick) showTick(tick);
    stage?.show(shown.scene, shown.previous, position - tick + 1);
    curves.show(position);
    controls.show();
    result.show(playhead.atEnd);
    showPlace();
  }

  function showPlace() {
    writeAddress(knowledge.decision() ?? (playhead.playing || playhead.atEnd ? {} : { t: playhead.tick }));
  }

  /** Tells whether the replay has such a place. */
  function go({ t, turn, seat }) {
    if (film.decisions(turn)[seat]) goToDecision(turn, seat);
    else if (t === undefined) return false;
    else {
      knowledge.element.close();
      playhead.seek(t);
    }
    return true;
  }

  const writeAddress = followAddress(go, signal);
  signal.addEventListener("abort", () => playhead.seek(0));
  playhead.looping = looping;
  if (go(placeIn(location.href))) return;
  if (reducedMotion.matches) playhead.seek(0);
  else playhead.play();
}

function lanesOf(show) {
  const verdicts = show.reviews.length ? [{ label: "Verdicts", marks: verdictMarks(show) }] : [];
  return [...(show.story.lanes?.(show.film) ?? []), ...verdicts];
}

function marksOf(show, mismatch) {
  const { film, moments } = show;
  const verdicts = verdictMarks(show).map((mark) => ({ ...mark, inLane: true }));
  const marks = [...moments.filter((moment) => !moment.minor), ...verdicts];
  for (let turn = 1; turn <= film.lastTurn; turn++) {
    if (film.decisions(turn).some(isFallback))
      marks.push({ tick: film.startOf(turn) + 1, text: "A fallback played", colour: "muted" });
  }
  if (mismatch?.tick)
    marks.push({ tick: Math.min(mismatch.tick, film.lastTick), text: "The replay differs here", colour: "red" });
  return marks.sort((a, b) => a.tick - b.tick);
}

const isFallback = (decision) => decision.source === "fallback";

function fallbacksByTurn(film) {
  const counts = [film.recording.players.map(() => 0)];
  for (const decisions of film.recording.turns)
    counts.push(counts.at(-1).map((count, seat) => count + isFallback(decisions[seat])));
  return counts;
}
