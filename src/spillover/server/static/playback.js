/** For the spectator who sees all: each turn's ticks, played from the replay so far by the game's own rules. */

import { embedded } from "viewer/replay/bytes.js";
import { playAgain } from "viewer/replay/timeline.js";
import { readRecording } from "viewer/replay/recording.js";
import { reducedMotion } from "viewer/theme.js";

const LONGEST_LAG_SECONDS = 5;

/** @returns {(replay: string, turn: number) => void} */
export function playback(games, story, stage) {
  let timeline, position, speed, lastFrameAt, frame;
  let [wanted, loaded, isLoading] = [null, null, false];

  async function load() {
    isLoading = true;
    while (loaded !== wanted.turn) {
      const { replay, turn } = wanted;
      timeline = await playAgain(readRecording(await embedded(replay), games));
      loaded = turn;
      if (position === undefined || reducedMotion.matches) position = timeline.lastTick;
      speed = Math.max(story.ticksPerSecond, (timeline.lastTick - position) / LONGEST_LAG_SECONDS);
      lastFrameAt = performance.now();
      advance();
    }
    isLoading = false;
  }

  function advance() {
    const now = performance.now();
    position = Math.min(timeline.lastTick, position + (speed * (now - lastFrameAt)) / 1000);
    lastFrameAt = now;
    const tick = Math.ceil(position);
    stage.show(story.scene(timeline, tick), story.scene(timeline, Math.max(0, tick - 1)), position - tick + 1);
    document.documentElement.dataset.tick = tick;
    cancelAnimationFrame(frame);
    if (position < timeline.lastTick) frame = requestAnimationFrame(advance);
  }

  return (replay, turn) => {
    wanted = { replay, turn };
    if (!isLoading) load();
  };
}
