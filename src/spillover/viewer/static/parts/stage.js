/** A board on a canvas: as large as fits, sharp on any screen, and with a tooltip for whatever is pointed at. */

import { fill, h } from "viewer/dom.js";
import { clamp } from "viewer/numbers.js";
import { Pen } from "viewer/pen.js";
import { onThemeChange } from "viewer/theme.js";

const COMPACT_BELOW = 560;
const TOOLTIP_GAP = 32;
const TAP_TOOLTIP_MS = 6000;

export class Stage {
  #canvas = h("canvas", { role: "img" });
  #tooltip = h(".tooltip", { role: "tooltip", hidden: "" });
  #board;
  #shown = null;
  #pen = null;
  #extent = "";
  #pointer = null;

  /** The element to put in the page. It takes the board's proportions, unless its height is set from outside. */
  element = h(".stage", {}, this.#canvas, this.#tooltip);

  /**
   * @param {import("viewer/types.js").Board} board
   * @param {(hit: import("viewer/types.js").Hit | null) => boolean | void} [onPick]  Called on a click or a tap.
   *   True if that did something, in which case a tap asks for no tooltip.
   * @param {AbortSignal} [signal]  For a stage that goes before its page does, which would otherwise keep it.
   */
  constructor(board, onPick = () => {}, signal = undefined) {
    this.#board = board;
    this.#canvas.setAttribute("aria-label", `The board. ${board.about}`);
    this.#followPointer(onPick, signal);
    const refit = () => {
      this.#pen = null;
      this.#draw();
    };
    new ResizeObserver(() => requestAnimationFrame(refit)).observe(this.element);
    onThemeChange(refit, signal);
  }

  show(scene, previous = scene, progress = 1) {
    this.#shown = { scene, previous, progress };
    this.#draw();
  }

  /** A finger never leaves as a mouse does, so its tooltip goes at the next touch, or by itself. */
  #followPointer(onPick, signal) {
    const canvas = this.#canvas;
    let isFinger, fading;
    const point = (event) => {
      clearTimeout(fading);
      this.#pointer = event && [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight];
      this.#draw();
    };
    const pressAnywhere = ({ pointerType }) => {
      isFinger = pointerType === "touch";
      if (isFinger && this.#pointer) point(null);
    };
    document.addEventListener("pointerdown", pressAnywhere, { signal });
    canvas.onpointermove = (event) => event.pointerType === "touch" || point(event);
    canvas.onpointerleave = (event) => event.pointerType === "touch" || point(null);
    canvas.onclick = (event) => {
      point(event);
      const wasUsed = onPick(this.#hit());
      if (isFinger && wasUsed) point(null);
      else if (isFinger) fading = setTimeout(() => point(null), TAP_TOOLTIP_MS);
    };
  }

  #draw() {
    if (!this.#shown || !(this.#pen || this.element.clientWidth)) return;
    const { scene, previous, progress } = this.#shown;
    if (!this.#pen || `${this.#board.extent(scene, this.#pen.compact)}` !== `${this.#extent}`) this.#fit(scene);
    this.#pen.context.clearRect(0, 0, this.#extent[0] + 1, this.#extent[1] + 1);
    this.#board.draw(this.#pen, scene, previous, progress);
    this.#explain(this.#hit());
  }

  #fit(scene) {
    const { element } = this;
    const compact = element.clientWidth < COMPACT_BELOW;
    const [width, height] = (this.#extent = this.#board.extent(scene, compact));
    element.style.setProperty("--proportions", `${width} / ${height}`);
    const scale = Math.min(element.clientWidth / width, element.clientHeight / height) * devicePixelRatio;
    for (const [side, length] of Object.entries({ width, height })) {
      this.#canvas[side] = Math.max(1, Math.round(length * scale));
      this.#canvas.style[side] = `${this.#canvas[side] / devicePixelRatio}px`;
    }
    this.#pen = new Pen(this.#canvas, Math.max(scale, 0.01), compact);
  }

  #hit() {
    if (!this.#pointer || !this.#pen) return null;
    const [x, y] = this.#pointer.map((share, axis) => share * this.#extent[axis]);
    return this.#board.hit(this.#shown.scene, x, y, this.#pen.compact);
  }

  #explain(hit) {
    const [tooltip, canvas, stage] = [this.#tooltip, this.#canvas, this.element];
    tooltip.hidden = !hit;
    if (!hit) return;
    if (hit.ring) this.#pen.circle(hit.ring.x, hit.ring.y, hit.ring.radius, { stroke: "ink", width: 2, dash: [5, 5] });
    const rows = hit.rows.map(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]);
    fill(
      tooltip,
      h("strong", {}, hit.title),
      h("dl", {}, rows),
      hit.notes?.map((note) => h("p", {}, note)),
    );
    const x = canvas.offsetLeft + this.#pointer[0] * canvas.clientWidth;
    const y = canvas.offsetTop + this.#pointer[1] * canvas.clientHeight;
    const left = x > stage.clientWidth / 2 ? x - tooltip.offsetWidth - TOOLTIP_GAP : x + TOOLTIP_GAP;
    tooltip.style.left = `${clamp(left, 0, stage.clientWidth - tooltip.offsetWidth)}px`;
    tooltip.style.top = `${clamp(y - tooltip.offsetHeight / 2, 0, stage.clientHeight - tooltip.offsetHeight)}px`;
  }
}
