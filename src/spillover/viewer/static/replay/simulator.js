/**
 * A worker that drives a game's WebAssembly module through a whole episode, as `spillover.engine` prescribes, and
 * keeps what each tick left. It imports nothing, because a worker has no import map.
 */

const STACK_TOP = 8 * 2 ** 20; // the module's constant tables start at address 0, and the stack grows down to them
const PAGE = 2 ** 16;
const MOST_TICKS = 100_000;
const MOST_BYTES = 512 * 2 ** 20;

onmessage = async ({ data }) => {
  try {
    const run = play(await start(data.game, data.module, data.params), data);
    postMessage({ run }, [...run.snapshots, ...run.events.map((rows) => rows.buffer)]);
  } catch (error) {
    postMessage({ error: `the rules cannot play it (${error.message})` });
  }
};

/** The module's kernels, with room in its memory for one of each record. */
async function start(game, binary, params) {
  const sizes = { params: params.length * 8, snapshot: game.snapshot?.size ?? 0 };
  for (const name of ["state", "action", "log"]) sizes[name] = game[name].size;
  const at = {};
  let end = STACK_TOP;
  for (const [name, size] of Object.entries(sizes)) [at[name], end] = [end, end + Math.ceil(size / 16) * 16];

  const memory = new WebAssembly.Memory({ initial: Math.ceil(end / PAGE) });
  const module = await WebAssembly.compile(binary);
  const env = {
    __linear_memory: memory,
    __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, STACK_TOP),
    __indirect_function_table: new WebAssembly.Table({ element: "anyfunc", initial: 64 }),
  };
  for (const { name } of WebAssembly.Module.imports(module)) env[name] ??= Math[name]; // exp, log, sin and so on
  const { exports } = await WebAssembly.instantiate(module, { env });
  return { kernels: exports, buffer: memory.buffer, at };
}

function play({ kernels, buffer, at }, { game, params, seed, actions }) {
  const word = (record, name) => new BigUint64Array(buffer, at[record] + game[record].fields[name].offset, 1);
  const [turn, done, hash] = ["turn", "done", "hash"].map((name) => word("state", name));
  const eventCount = word("log", "count");
  const eventRows = new Int32Array(buffer, at.log + game.log.fields.rows.offset, game.log.fields.rows.size / 4);
  const run = { snapshots: [], events: [], scores: [], hashes: [], turnStarts: [] };
  let bytesKept = 0;

  function snapshot() {
    const size = game.snapshot?.size ?? 0;
    if (!kernels.takeSnapshot) return buffer.slice(at.state, at.state + size);
    new Uint8Array(buffer, at.snapshot, size).fill(0);
    kernels.takeSnapshot(at.state, at.snapshot);
    return buffer.slice(at.snapshot, at.snapshot + size);
  }

  function keepTick() {
    kernels.updateHash(at.state);
    run.hashes.push(hash[0]);
    run.snapshots.push(snapshot());
    run.events.push(eventRows.slice(0, Number(eventCount[0]) * game.eventWidth));
    run.scores.push(Array.from({ length: game.seats }, (_, seat) => kernels.score(at.state, BigInt(seat))));
    eventCount[0] = 0n;
    bytesKept += run.snapshots.at(-1).byteLength + run.events.at(-1).byteLength;
    if (run.hashes.length > MOST_TICKS || bytesKept > MOST_BYTES) throw new Error("it is too long to show");
  }

  new BigInt64Array(buffer, at.params, params.length).set(params);
  kernels.reset(at.state, at.params, seed);
  keepTick();
  for (const table of actions) {
    if (done[0]) break;
    run.turnStarts.push(run.hashes.length - 1);
    table.forEach((action, seat) => {
      new Int32Array(buffer, at.action, action.length).set(action);
      kernels.act(at.state, BigInt(seat), at.action);
    });
    for (let turnIsOver = false; !turnIsOver; keepTick()) turnIsOver = kernels.tick(at.state, at.log);
    turn[0] += 1n;
  }
  return { ...run, done: done[0] !== 0n };
}
