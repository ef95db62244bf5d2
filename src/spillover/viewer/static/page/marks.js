/** Marked events: above the scrubber, in lanes under it, and in words, since a finger cannot hover. */

import { fill, h, iconButton, tinted } from "viewer/dom.js";
import { counted } from "viewer/numbers.js";

const MARK_PLACES = 240; // along the scrubber; one mark of each colour is enough for a place

/**
 * @param {import("viewer/page/playhead.js").Playhead} playhead
 * @param {import("viewer/types.js").Mark[]} loose  Those that have no lane.
 * @param {import("viewer/types.js").Lane[]} lanes
 */
export function markedEvents(playhead, loose, lanes) {
  const all = [...loose, ...lanes.flatMap(({ marks }) => marks)].sort((a, b) => a.tick - b.tick);
  const marksByElement = new Map();
  const words = h("p", { tabindex: 0 });
  let told = null; // the place in `all` of the event that `words` tells, or -1 before the first

  function tell(index) {
    if (index === told) return;
    const mark = all[(told = index)];
    if (mark) fill(words, h("i", tinted(mark.colour)), mark.text, h("small", {}, ` ${index + 1}/${all.length}`));
    else fill(words, h("small", {}, counted(all.length, "marked event")));
  }

  /** Of several events in one tick, the one that was picked stays. */
  function show() {
    if (all[told]?.tick !== playhead.tick) tell(all.findLastIndex(({ tick }) => tick <= playhead.tick));
  }

  function goTo(index) {
    if (!all[index]) return;
    tell(index);
    playhead.seek(all[index].tick);
  }

  const next = () => goTo(told + 1);
  const previous = () => goTo(all[told]?.tick < playhead.tick ? told : told - 1);

  /** A mark is narrower than a finger, so its whole row takes the tap. */
  function pickNearest({ currentTarget, clientX }) {
    const distance = (element) => {
      const { left, width } = element.getBoundingClientRect();
      return Math.abs(left + width / 2 - clientX);
    };
    const [nearest] = [...currentTarget.querySelectorAll("i")].reverse().sort((a, b) => distance(a) - distance(b));
    goTo(all.indexOf(marksByElement.get(nearest)));
  }

  const shareAt = (tick) => tick / (playhead.lastTick || 1);
  const percentAt = (tick) => `${100 * shareAt(tick)}%`;

  function markElement(mark, style) {
    const element = h("i", { title: mark.text, ...tinted(mark.colour, style) });
    marksByElement.set(element, mark);
    return element;
  }

  function looseRow() {
    const byPlace = new Map(
      loose.map((mark) => [`${Math.round(shareAt(mark.tick) * MARK_PLACES)} ${mark.colour}`, mark]),
    );
    const elements = [...byPlace.values()].map((mark) => markElement(mark, { left: percentAt(mark.tick) }));
    return h(".marks", { onclick: pickNearest }, elements);
  }

  /** The marks of one tick stand side by side, and share the room up to the next tick that has any. */
  function laneRow({ label, marks }) {
    const byTick = Map.groupBy(marks, ({ tick }) => tick);
    const ticks = [...byTick.keys()].sort((a, b) => a - b);
    const room = Math.min(playhead.lastTick, ...ticks.slice(1).map((tick, index) => tick - ticks[index]));
    const cluster = (tick) =>
      h(
        "span",
        { style: { left: percentAt(tick), "--room": percentAt(0.85 * room) } },
        byTick.get(tick).map((mark) => markElement(mark)),
      );
    return [
      h("span.lane-label", {}, label),
      h(".lane", { role: "group", "aria-label": label, onclick: pickNearest }, ticks.map(cluster)),
    ];
  }

  const buttons = [iconButton("previous", "Previous event", previous), iconButton("next", "Next event", next)];
  return {
    row: looseRow(),
    lanes: lanes.map(laneRow),
    line: all.length > 0 && h(".event-line", {}, buttons, words),
    show,
    next,
    previous,
  };
}
