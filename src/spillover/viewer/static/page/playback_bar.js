/** The buttons and the scrubber. */

import { fill, h, icon, iconButton, onChange, tinted } from "viewer/dom.js";
import { range } from "viewer/numbers.js";
import { SPEEDS } from "viewer/page/playhead.js";

const MOST_NOTCHES = 40;
const MARK_PLACES = 240; // along the scrubber; one mark of each colour is enough for a place

/**
 * @param {import("viewer/page/playhead.js").Playhead} playhead
 * @param {import("viewer/types.js").Moment[]} marks
 * @param {import("viewer/types.js").Lane[]} lanes
 */
export function playbackBar(playhead, marks, lanes, timeline) {
  const { lastTick } = playhead;
  const play = h("button.round.primary", { type: "button", onclick: () => playhead.toggle() });
  const loop = iconButton("loop", "Loop", () => playhead.set({ looping: !playhead.looping }));
  const speed = h(
    "select",
    { "aria-label": "Speed", onchange: () => playhead.set({ speed: Number(speed.value) }) },
    SPEEDS.map((value) => h("option", { value }, `${value}×`)),
  );
  const slider = h("input", { type: "range", min: 0, max: lastTick, "aria-label": "Time" });
  slider.oninput = () => playhead.seek(slider.valueAsNumber);
  const elapsed = h(".elapsed");
  const ownMarks = marks.filter(({ inLane }) => !inLane);
  const scrubber = h(
    ".scrubber",
    {},
    h(".track", {}, h(".notches", {}, notches(timeline)), elapsed),
    h(".marks", {}, markElements(ownMarks, playhead)),
    slider,
  );

  const showControls = onChange(({ playing, looping, pace }) => {
    fill(play, icon(playing ? "pause" : "play")).ariaLabel = play.title = playing ? "Pause" : "Play";
    loop.ariaPressed = looping;
    speed.value = pace;
  });
  function show() {
    showControls({ playing: playhead.playing, looping: playhead.looping, pace: playhead.speed });
    elapsed.style.transform = `translateX(${(playhead.position / (lastTick || 1)) * 100 - 100}%)`;
    slider.value = playhead.tick;
  }

  const back = iconButton("back", "Step back", () => playhead.seek(playhead.tick - 1));
  const forward = iconButton("forward", "Step forward", () => playhead.seek(playhead.tick + 1));
  const rows = lanes.map(({ label, marks }) => [h("span.lane-label", {}, label), lane(label, marks, playhead)]);
  const parts = [back, play, forward, scrubber, speed, loop, rows];
  return { element: h(".playback-bar", { role: "group", "aria-label": "Playback" }, parts), show };
}

/** One where each turn starts, if there are few enough to tell apart. */
function notches(timeline) {
  const place = (turn) => h("i", { style: { left: `${(timeline.startOf(turn) / timeline.lastTick) * 100}%` } });
  return (
    timeline.lastTurn <= MOST_NOTCHES &&
    range(timeline.lastTurn)
      .slice(1)
      .map((index) => place(index + 1))
  );
}

const placeOf = (tick, { lastTick }) => `${(tick / (lastTick || 1)) * 100}%`;

const markElement = ({ tick, text, colour }, playhead, style) =>
  h("i", { title: text, onclick: () => playhead.seek(tick), ...tinted(colour, style) });

function markElements(marks, playhead) {
  const place = (mark) => Math.round((mark.tick / (playhead.lastTick || 1)) * MARK_PLACES);
  const byPlace = new Map(marks.map((mark) => [`${place(mark)} ${mark.colour}`, mark]));
  return [...byPlace.values()].map((mark) => markElement(mark, playhead, { left: placeOf(mark.tick, playhead) }));
}

/** The marks of one tick stand side by side, and share the room up to the next tick that has any. */
function lane(label, marks, playhead) {
  const byTick = Map.groupBy(marks, ({ tick }) => tick);
  const ticks = [...byTick.keys()].sort((a, b) => a - b);
  const room = Math.min(playhead.lastTick, ...ticks.slice(1).map((tick, index) => tick - ticks[index]));
  const cluster = (tick) =>
    h(
      "span",
      { style: { left: placeOf(tick, playhead), "max-width": placeOf(0.85 * room, playhead) } },
      byTick.get(tick).map((mark) => markElement(mark, playhead)),
    );
  return h(".lane", { role: "group", "aria-label": label }, ticks.map(cluster));
}
