/** The binary container that all games' replays share: a header, then joins, JSON chats and a hash for each tick. */

const CONTAINER_VERSION = 1;
const [HASH, INPUT, JOIN, LEAVE, CHAT, DEBUG] = [1, 2, 3, 4, 5, 6];
const MAGIC_LENGTH = 8;
const MOST_RECORDS = 200_000;

/** @returns {{config: object, hashes: bigint[], chats: {message: object, start: number, end: number}[]}} */
export function parseContainer(bytes) {
  const cursor = new Cursor(bytes);
  cursor.skip(MAGIC_LENGTH);
  const version = cursor.read("Uint16", 2);
  if (version !== CONTAINER_VERSION) throw new Error(`its container format is ${version}, which needs a newer viewer`);
  const [, , , config] = [cursor.string(), cursor.string(), cursor.skip(8), jsonObject(cursor.string())];
  if (!config) throw new Error("its config is not a JSON object");
  const container = { config, hashes: [], chats: [] };
  for (let count = 0; cursor.position < bytes.length; count++) {
    if (count === MOST_RECORDS) throw new Error(`it has more than ${MOST_RECORDS} records`);
    readRecord(cursor, container);
  }
  return container;
}

function readRecord(cursor, { hashes, chats }) {
  const start = cursor.position;
  const kind = cursor.read("Uint8", 1);
  if (kind === HASH) {
    const tick = cursor.read("Uint32", 4);
    if (tick !== hashes.length + 1) throw new Error(`the hash of tick ${hashes.length + 1} is marked as tick ${tick}`);
    hashes.push(cursor.read("BigUint64", 8));
    return;
  }
  cursor.skip(5); // the time and the player
  if (kind === CHAT) {
    const message = jsonObject(cursor.string());
    if (message) chats.push({ message, start, end: cursor.position });
  } else if (kind === JOIN) {
    cursor.string();
    cursor.skip(2);
    cursor.string();
  } else if (kind === INPUT) cursor.skip(1);
  else if (kind === DEBUG) cursor.skip(cursor.read("Uint32", 4));
  else if (kind !== LEAVE) throw new Error(`it has a record of unknown type ${kind} at byte ${start}`);
}

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"?|-?\d[\d.eE+-]*/g;

/** An integer that a double would round, such as a 64-bit seed, comes out as a string of its digits. */
function jsonObject(text) {
  const quoted = (token) => (/^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? `"${token}"` : token);
  try {
    const value = JSON.parse(text.replace(STRING_OR_NUMBER, quoted));
    return value?.constructor === Object ? value : null;
  } catch {
    return null;
  }
}

class Cursor {
  position = 0;
  #decoder = new TextDecoder();

  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Returns where the skipped bytes start. */
  skip(size) {
    if (this.position + size > this.bytes.length) throw new Error(`it is cut short at byte ${this.position}`);
    return (this.position += size) - size;
  }

  read(type, size) {
    return this.view[`get${type}`](this.skip(size), true);
  }

  string() {
    const start = this.skip(this.read("Uint16", 2));
    return this.#decoder.decode(this.bytes.subarray(start, this.position));
  }
}
