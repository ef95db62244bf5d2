/** What a replay file says happened. Kernels check no bounds, so every number bound for one is checked here. */

import { range, sum } from "viewer/numbers.js";
import { parseContainer } from "viewer/replay/container.js";

const FORMAT_VERSION = 1;
const USE_THE_COMMAND = "If an original game wrote it, open it with the command “spillover view FILE”";

/**
 * @typedef {object} Decision
 * @property {number[]} action
 * @property {"bot" | "player" | "retry" | "fallback"} source
 * @property {string} say
 * @property {string} notes
 * @property {string} cause
 * @property {boolean} corrected
 * @property {number} latencyMs
 */

export function readRecording(bytes, games) {
  const game = games.find(({ magic }) => magic.every((byte, index) => bytes[index] === byte));
  if (!game) throw new Error(`it is not a Spillover replay of a game that this viewer has. ${USE_THE_COMMAND}`);
  const { config, hashes, chats } = parseContainer(bytes);
  const all = (kind) => chats.filter((chat) => chat.message.k === kind);
  const only = (kind) => {
    if (all(kind).length !== 1) throw new Error(`it is cut short or damaged: it should have one '${kind}' record`);
    return all(kind)[0];
  };
  if (!all("spillover").length) throw new Error(`Spillover did not write it. ${USE_THE_COMMAND}`);
  const { format, players, earlier = [], params } = only("spillover").message;
  if (format !== FORMAT_VERSION) throw new Error(`it has format ${format}, which needs a newer viewer`);
  const halt = all("halt")[0]?.message;
  if (halt && !game.stopEndings.includes(halt.ending)) throw new Error(`its ending is not one of ${game.name}'s`);
  return {
    game,
    bytes,
    config,
    hashes,
    seed: integer(config.seed, "its seed"),
    params: within(padded(params, game.paramLimits), game.paramLimits, "its config"),
    players: playersOf(players, game),
    earlier: Array.from(earlier, (stint) => ({
      lastTurn: Number(integer(stint?.lastTurn, "its list of earlier players")),
      players: playersOf(stint.players, game),
    })),
    turns: turnsOf(
      all("decision").map((chat) => chat.message),
      game,
    ),
    stop: halt ? { ending: halt.ending, cause: text(halt.cause) } : null,
    results: only("result").message.results ?? {},
    checksum: only("checksum"),
  };
}

function playersOf(players, { seats }) {
  if (players?.length !== seats) throw new Error(`it does not have ${seats} players`);
  return Array.from(players, (player) => ({ name: text(player?.name), kind: text(player?.kind) }));
}

/** @returns {Decision[][]} by turn, then by seat */
function turnsOf(messages, { seats, actionLimits, shortAction }) {
  const decisionAt = (turn, seat) => {
    const message = messages[(turn - 1) * seats + seat];
    if (message?.turn !== turn || message.slot !== seat) throw new Error("its decisions are out of order");
    const action = message.action?.length === shortAction ? padded(message.action, actionLimits) : message.action;
    return {
      action: within(action, actionLimits, `seat ${seat}'s action in turn ${turn}`).map(Number),
      source: text(message.source),
      say: text(message.say),
      notes: text(message.notes),
      cause: text(message.cause),
      corrected: message.corrected === true,
      latencyMs: Number(message.latencyMs) || 0,
    };
  };
  return range(Math.ceil(messages.length / seats)).map((index) =>
    range(seats).map((seat) => decisionAt(index + 1, seat)),
  );
}

/** A game adds to its params and actions at the end, where 0 changes nothing. So an older file still plays. */
function padded(values, limits) {
  const missing = sum(limits.map(({ count }) => count)) - values?.length;
  return Array.isArray(values) && missing > 0 ? [...values, ...Array(missing).fill(0)] : values;
}

function within(values, limits, what) {
  const each = limits.flatMap((limit) => Array(limit.count).fill(limit));
  if (!Array.isArray(values) || values.length !== each.length) throw new Error(`${what} is malformed`);
  return each.map(({ name, range: [low, high] }, index) => {
    const value = integer(values[index], what);
    if (value < (low ?? value) || value > (high ?? value)) throw new Error(`${what} has ${name} out of range`);
    return value;
  });
}

function integer(value, what) {
  if (!/^-?\d{1,19}$/.test(value) || BigInt.asIntN(64, BigInt(value)) !== BigInt(value)) {
    throw new Error(`${what} is malformed`);
  }
  return BigInt(value);
}

const text = (value) => (typeof value === "string" ? value : "");
