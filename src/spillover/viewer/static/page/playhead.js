/** Where in the replay we are, and its movement in time. */

import { clamp } from "viewer/numbers.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const PAUSE_BEFORE_LOOP_MS = 4000;
const LONGEST_FRAME_MS = 250; // after a stay in a hidden tab, go on from where we were

export class Playhead {
  /** In ticks. Between two whole numbers, the later tick is under way. */
  position = 0;
  playing = false;
  looping = false;
  speed = 1;
  #request = 0;

  constructor(lastTick, ticksPerSecond, onChange) {
    Object.assign(this, { lastTick, ticksPerSecond, onChange });
  }

  get tick() {
    return Math.ceil(this.position);
  }

  get atEnd() {
    return this.position === this.lastTick;
  }

  play() {
    if (this.atEnd) this.position = 0;
    let before = null;
    let waited = 0;
    const frame = (now) => {
      const elapsed = Math.min(now - (before ?? now), LONGEST_FRAME_MS);
      before = now;
      waited = this.atEnd ? waited + elapsed : 0;
      if (waited > PAUSE_BEFORE_LOOP_MS) this.position = 0;
      else this.position = Math.min(this.lastTick, this.position + (elapsed / 1000) * this.ticksPerSecond * this.speed);
      if (this.atEnd && !this.looping) this.playing = false;
      else this.#request = requestAnimationFrame(frame);
      this.onChange();
    };
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(frame);
    this.set({ playing: true });
  }

  /** Go to a tick, and stay there. */
  seek(tick) {
    cancelAnimationFrame(this.#request);
    this.set({ playing: false, position: clamp(tick, 0, this.lastTick) });
  }

  toggle() {
    if (this.playing) this.seek(this.tick);
    else this.play();
  }

  changeSpeed(steps) {
    this.set({ speed: SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)] });
  }

  set(changes) {
    Object.assign(this, changes).onChange();
  }
}
