/** Comparing what a file records with what the rules made of its decisions here. */

/**
 * @param {{mismatch: object | null} | undefined} verdict  Python's, on the file that this page was made from.
 * @returns {Promise<{problem: string, tick?: number} | null>} the first place where they part
 */
export async function findMismatch(timeline, verdict) {
  const findings = [
    compareHashes(timeline),
    verdict?.mismatch,
    compareEnding(timeline),
    // Browsers hash only on https, localhost and file pages. Elsewhere, Python's word on the checksum will do.
    verdict && !crypto.subtle ? null : await compareChecksum(timeline.recording),
  ];
  return findings.find(Boolean) ?? null;
}

function compareHashes({ hashes, recording }) {
  const hex = (hash) => hash?.toString(16).padStart(16, "0") ?? "nothing";
  for (let index = 0; index < Math.max(hashes.length, recording.hashes.length); index++) {
    const [recorded, recomputed] = [recording.hashes[index], hashes[index]];
    if (recorded !== recomputed) {
      return {
        tick: index + 1,
        problem: `its hash is recorded as ${hex(recorded)}, but recomputed as ${hex(recomputed)}`,
      };
    }
  }
  return null;
}

function compareEnding(timeline) {
  const { turns, stop, results } = timeline.recording;
  if (turns.length > timeline.lastTurn || (stop && timeline.endedByRules)) {
    return { problem: `it goes on after the episode ended, in turn ${timeline.lastTurn}` };
  }
  const [recorded, recomputed] = [results.scores, timeline.scores(timeline.lastTick)].map((scores) =>
    JSON.stringify(scores),
  );
  return recorded === recomputed
    ? null
    : { problem: `its scores are recorded as ${recorded}, but recomputed as ${recomputed}` };
}

async function compareChecksum({ bytes, checksum: { message, start, end } }) {
  if (!crypto.subtle) return { problem: "a browser can check its checksum only over https, and this page is not" };
  const covered = new Uint8Array(bytes.length - (end - start));
  covered.set(bytes.subarray(0, start));
  covered.set(bytes.subarray(end), start);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", covered));
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex === message.sha256 ? null : { problem: "its checksum is wrong, so it was altered after it was written" };
}
