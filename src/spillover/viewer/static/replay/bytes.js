/** Getting at a replay's bytes, within the same limit as the command line's. */

const LARGEST_REPLAY = 32 * 2 ** 20;

export async function readAll(stream, limit = LARGEST_REPLAY) {
  const reader = stream.getReader();
  const chunks = [];
  for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((size += next.value.length) > limit) {
      await reader.cancel();
      throw new Error(`it is larger than the limit of ${limit / 2 ** 20} MiB`);
    }
  }
  return new Uint8Array(await new Response(new Blob(chunks)).arrayBuffer());
}

const COMPRESSIONS = new Map([
  [0x1f8b, "gzip"],
  ...[0x7801, 0x785e, 0x789c, 0x78da].map((header) => [header, "deflate"]),
]);

export async function unpacked(bytes, limit) {
  const isText = bytes.subarray(0, 64).every((byte) => byte < 0x80); // one of those headers reads "x^"
  const format = !isText && COMPRESSIONS.get((bytes[0] << 8) | bytes[1]);
  if (!format) return bytes;
  return readAll(new Response(bytes).body.pipeThrough(new DecompressionStream(format)), limit).catch((error) => {
    throw error instanceof TypeError ? new Error("its compression is damaged") : error;
  });
}

/** What Python packed into the page itself. */
export function embedded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return unpacked(bytes, Infinity);
}
