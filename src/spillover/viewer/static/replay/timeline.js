/** A replay played again: every tick is at hand, so a seek in either direction costs the same. */

import { range } from "viewer/numbers.js";
import { embedded } from "viewer/replay/bytes.js";
import { readRecord } from "viewer/replay/records.js";

const PATIENCE_SECONDS = 20;

/** The rules run in a worker, which can be stopped: no file can hang the page, whatever it makes them do. */
export async function playAgain(recording) {
  const { game, params, seed, turns } = recording;
  const module = await embedded(game.module);
  const worker = new Worker(import.meta.resolve("viewer/replay/simulator.js"));
  const actions = turns.map((decisions) => decisions.map((decision) => decision.action));
  let watchdog;
  try {
    const run = await new Promise((resolve, reject) => {
      const fail = (problem) => reject(new Error(problem));
      watchdog = setTimeout(fail, PATIENCE_SECONDS * 1000, `it was still running after ${PATIENCE_SECONDS} seconds`);
      worker.onmessage = ({ data }) => (data.error ? fail(data.error) : resolve(data.run));
      worker.onerror = () => fail("this browser would not start the worker that runs the rules");
      worker.postMessage({ game, module, params, seed, actions });
    });
    return new Timeline(recording, run);
  } finally {
    clearTimeout(watchdog);
    worker.terminate();
  }
}

/** Tick 0 is the opening. Turns count from 1. */
export class Timeline {
  #run;

  constructor(recording, run) {
    this.#run = run;
    this.recording = recording;
    this.lastTick = run.hashes.length - 1;
    this.lastTurn = run.turnStarts.length;
    this.hashes = run.hashes.slice(1);
    this.endedByRules = run.done;
  }

  /** The board's snapshot record, or else the state, as an object. */
  snapshot(tick) {
    return readRecord(this.recording.game.snapshot, this.#run.snapshots[tick]);
  }

  /** The rows that the tick wrote to the event log: a kind, then its numbers. */
  events(tick) {
    const [rows, width] = [this.#run.events[tick] ?? [], this.recording.game.eventWidth];
    return range(rows.length / width).map((row) => rows.subarray(row * width, (row + 1) * width));
  }

  scores(tick) {
    return this.#run.scores[tick];
  }

  /** `read(snapshot, tick)` for every tick. */
  series(read) {
    return range(this.lastTick + 1).map((tick) => read(this.snapshot(tick), tick));
  }

  /** The turn that ran this tick; 0 for the opening. */
  turnAt(tick) {
    return this.#run.turnStarts.findLastIndex((start) => start < tick) + 1;
  }

  /** How many ticks had run when the seats decided this turn. */
  startOf(turn) {
    return this.#run.turnStarts[turn - 1] ?? this.lastTick;
  }

  /** @returns {import("viewer/replay/recording.js").Decision[]} by seat; none for turn 0 */
  decisions(turn) {
    return this.recording.turns[turn - 1] ?? [];
  }

  /** By seat. Where others played the game on, they are not the same in every turn. */
  playersIn(turn) {
    return (this.recording.earlier.find(({ lastTurn }) => turn <= lastTurn) ?? this.recording).players;
  }

  /** A seat's action record, as an object. */
  action(turn, seat) {
    return readRecord(this.recording.game.action, Int32Array.from(this.decisions(turn)[seat].action).buffer);
  }
}
