/** The buttons and the scrubber. */

import { fill, h, icon, iconButton, onChange, tinted } from "viewer/dom.js";
import { range } from "viewer/numbers.js";
import { SPEEDS } from "viewer/playhead.js";

const MOST_NOTCHES = 40;
const MARK_PLACES = 240; // along the scrubber; one mark of each colour is enough for a place

/** @param {import("viewer/playhead.js").Playhead} playhead  @param {import("viewer/types.js").Moment[]} marks */
export function transport(playhead, marks, film) {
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
    h(".track", {}, h(".notches", {}, notches(film)), elapsed),
    h(".marks", {}, markElements(marks, playhead)),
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
  return {
    element: h(".transport", { role: "group", "aria-label": "Playback" }, back, play, forward, scrubber, speed, loop),
    show,
  };
}

/** One where each turn starts, if there are few enough to tell apart. */
function notches(film) {
  const place = (turn) => h("i", { style: { left: `${(film.startOf(turn) / film.lastTick) * 100}%` } });
  return (
    film.lastTurn <= MOST_NOTCHES &&
    range(film.lastTurn)
      .slice(1)
      .map((index) => place(index + 1))
  );
}

function markElements(marks, playhead) {
  const share = (mark) => mark.tick / (playhead.lastTick || 1);
  const byPlace = new Map(marks.map((mark) => [`${Math.round(share(mark) * MARK_PLACES)} ${mark.colour}`, mark]));
  return [...byPlace.values()].map((mark) =>
    h("i", {
      title: mark.text,
      onclick: () => playhead.seek(mark.tick),
      ...tinted(mark.colour, { left: `${share(mark) * 100}%` }),
    }),
  );
}
