/** The replay page: every part in its place, and all of them following the playhead. */

import { fill, h } from "viewer/dom.js";
import { badge, warning } from "viewer/page/badge.js";
import { endCard } from "viewer/page/end_card.js";
import { feed } from "viewer/page/feed.js";
import { inspector } from "viewer/page/inspector.js";
import { keyboard } from "viewer/page/keyboard.js";
import { copyLinkButton, followAddress, placeIn } from "viewer/page/link.js";
import { markedEvents } from "viewer/page/marks.js";
import { plates } from "viewer/page/plates.js";
import { playbackBar } from "viewer/page/playback_bar.js";
import { Playhead } from "viewer/page/playhead.js";
import { namesOf, takeovers } from "viewer/page/takeovers.js";
import { charts } from "viewer/parts/charts.js";
import { legend, masthead, scoreboard } from "viewer/parts/frame.js";
import { Stage } from "viewer/parts/stage.js";
import { regretChart, verdictMarks } from "viewer/review/review.js";
import { reducedMotion } from "viewer/theme.js";

/**
 * @typedef {object} Replay
 * @property {import("viewer/replay/timeline.js").Timeline} timeline
 * @property {import("viewer/types.js").Board} board
 * @property {import("viewer/types.js").Story} story
 * @property {(import("viewer/types.js").Seat & {names: string[]})[]} seats
 * @property {string[]} names  Of all who played.
 * @property {import("viewer/types.js").Moment[]} moments
 * @property {object[] | null} transcript
 * @property {import("viewer/review/review.js").Review[]} reviews
 * @property {AbortSignal} signal  Aborts when another replay takes its place.
 */

/** Fill the document with a replay, and run it until `signal` aborts. It is `linkable` if the address leads to it. */
export function present(
  { timeline, board, story, transcript, reviews },
  { mismatch, signal, linkable, looping = false, tools },
) {
  const { game } = timeline.recording;
  const seats = board
    .seats(story.scene(timeline, 0))
    .map((seat, index) => ({ ...seat, names: namesOf(timeline, index) }));
  const moments = [...story.moments(timeline), ...takeovers(timeline, seats)];
  const names = seats.flatMap((seat) => seat.names);
  const replay = { timeline, board, story, seats, names, transcript, reviews, moments, signal };
  const playhead = new Playhead(timeline.lastTick, story.ticksPerSecond, () => signal.aborted || render());

  const place = () => knowledge.decision() ?? (playhead.playing ? {} : { t: playhead.tick });
  const showPlace = () => writeAddress(place());
  function stopAtPlace() {
    playhead.seek(playhead.tick);
    return place();
  }
  const copyLink = () => linkable && copyLinkButton(stopAtPlace);

  const knowledge = inspector(replay, showPlace, copyLink());
  function inspect(turn, seat) {
    playhead.seek(playhead.tick);
    knowledge.open(turn, seat);
  }
  function goToDecision(turn, seat) {
    playhead.seek(timeline.startOf(turn) + 1);
    knowledge.open(turn, seat);
  }
  const stage = board.draw && new Stage(board, undefined, signal);
  const figures = scoreboard(board);
  const symbols = stage && legend(board, signal);
  const table = plates(game.seats, names, (seat) => inspect(timeline.turnAt(playhead.tick) || 1, seat));
  const talk = feed(replay, inspect);
  const regret = reviews.length ? [regretChart(replay, goToDecision)] : [];
  const curves = charts([...regret, ...story.charts(timeline)], timeline.lastTick, (tick) => playhead.seek(tick));
  const events = markedEvents(playhead, marksOf(replay, mismatch), lanesOf(replay));
  const controls = playbackBar(playhead, timeline, events, copyLink());
  const result = endCard(replay, () => playhead.play());
  const keys = keyboard({ playhead, timeline, events, result }, signal);
  const fallbacks = fallbacksByTurn(timeline);

  const arena = h(".arena", {}, stage?.element ?? curves.element, result.element, result.button);
  fill(
    document.body,
    masthead(game.name, board.about, badge(timeline, mismatch), tools, keys.button),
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
    const scene = story.scene(timeline, tick);
    shown = {
      tick,
      scene,
      previous: shown.tick === tick - 1 ? shown.scene : story.scene(timeline, Math.max(0, tick - 1)),
    };
    const turn = timeline.turnAt(tick);
    const [scores, counts, players] = [timeline.scores(tick), fallbacks[turn], timeline.playersIn(turn)];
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

  /** Tells whether the replay has such a place. */
  function go({ t, turn, seat }) {
    if (timeline.decisions(turn)[seat]) goToDecision(turn, seat);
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

function lanesOf(replay) {
  const verdicts = replay.reviews.length ? [{ label: "Verdicts", marks: verdictMarks(replay) }] : [];
  return [...(replay.story.lanes?.(replay.timeline) ?? []), ...verdicts];
}

function marksOf({ timeline, moments }, mismatch) {
  const marks = moments.filter(({ minor, inLane }) => !minor && !inLane);
  for (let turn = 1; turn <= timeline.lastTurn; turn++) {
    if (timeline.decisions(turn).some(isFallback))
      marks.push({ tick: timeline.startOf(turn) + 1, text: "A fallback played", colour: "muted" });
  }
  if (mismatch?.tick)
    marks.push({ tick: Math.min(mismatch.tick, timeline.lastTick), text: "The replay differs here", colour: "red" });
  return marks;
}

const isFallback = (decision) => decision.source === "fallback";

function fallbacksByTurn(timeline) {
  const counts = [timeline.recording.players.map(() => 0)];
  for (const decisions of timeline.recording.turns)
    counts.push(counts.at(-1).map((count, seat) => count + isFallback(decisions[seat])));
  return counts;
}
