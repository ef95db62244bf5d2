/** The buttons and the scrubber. */

import { fill, h, icon, iconButton, onChange } from "viewer/dom.js";
import { range } from "viewer/numbers.js";
import { SPEEDS } from "viewer/page/playhead.js";

const MOST_NOTCHES = 40;

/**
 * @param {import("viewer/page/playhead.js").Playhead} playhead
 * @param {ReturnType<import("viewer/page/marks.js").markedEvents>} events
 */
export function playbackBar(playhead, timeline, events, ...tools) {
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
  const scrubber = h(
    ".scrubber",
    {},
    h(".track", {}, h(".notches", {}, notches(timeline)), elapsed),
    slider,
    events.row,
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
    events.show();
  }

  const back = iconButton("back", "Step back", () => playhead.seek(playhead.tick - 1));
  const forward = iconButton("forward", "Step forward", () => playhead.seek(playhead.tick + 1));
  const parts = [
    h(".steps", {}, back, play, forward),
    h(".time", {}, scrubber, events.lanes),
    h(".settings", {}, speed, loop, tools),
    events.line,
  ];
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
