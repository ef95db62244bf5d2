/** Finds the replay, in the page itself, at `#replay=URL` or dropped on the window, and opens it. */

import { fill, h } from "viewer/dom.js";
import { hasAddress } from "viewer/page/link.js";
import { present } from "viewer/page/page.js";
import { masthead } from "viewer/parts/frame.js";
import { plainGame } from "viewer/plain.js";
import { embedded, readAll, unpacked } from "viewer/replay/bytes.js";
import { readRecording } from "viewer/replay/recording.js";
import { playAgain } from "viewer/replay/timeline.js";
import { findMismatch } from "viewer/replay/verification.js";

const contents = JSON.parse(document.getElementById("contents").textContent);
const root = document.documentElement;
let current = new AbortController();
let followed; // the replay that the address named when it was last read, or null

/** Stops the replay that is shown or loading, and gives the signal that will stop the next. */
function startAfresh() {
  current.abort();
  delete root.dataset.verified;
  return (current = new AbortController()).signal;
}

/** @param {() => Promise<Uint8Array>} load */
async function open(load) {
  const signal = startAfresh();
  tellHost("loading");
  notice("Playing the episode again…");
  try {
    const timeline = await playAgain(readRecording(await unpacked(await load()), contents.games));
    const [game, mismatch, transcript] = await Promise.all([
      gameOf(timeline),
      findMismatch(timeline, contents.verdict),
      transcriptInPage(),
    ]);
    if (signal.aborted) return;
    const { reviews = [] } = contents;
    const setting = contents.replay
      ? { linkable: hasAddress }
      : { linkable: Boolean(replayInAddress()), looping: true, tools: fileChooser("tool") };
    present({ timeline, ...game, transcript, reviews }, { mismatch, signal, ...setting });
    root.dataset.verified = !mismatch;
    setTimeout(tellHost, 0, "ready"); // not on an animation frame, which never comes in a frame that is out of sight
  } catch (error) {
    if (signal.aborted) return;
    current.abort();
    const message = `This replay cannot be shown: ${error.message}.`;
    notice(h("span", { role: "alert" }, message), !contents.replay && fileChooser("pill"));
    root.dataset.verified = false;
    tellHost("error", { message });
  }
}

async function gameOf(timeline) {
  const { name, snapshot } = timeline.recording.game;
  if (!snapshot) return plainGame(timeline, contents.aliases);
  const [{ board }, { story }] = await Promise.all([
    import(`games/${name}/board.js`),
    import(`games/${name}/story.js`),
  ]);
  return { board, story };
}

const transcriptInPage = async () =>
  contents.transcript ? new Response(await embedded(contents.transcript)).json() : null;

function tellHost(type, details = {}) {
  if (parent !== window) parent.postMessage({ src: "coworld-replay", type, ...details }, "*");
}

function notice(text, ...more) {
  const about = "Games in which one player's choices land on the others.";
  fill(document.body, masthead("Replay", about), h("main.notice", {}, h("p", {}, text), more));
}

const fileChooser = (style) =>
  h(
    `label.${style}`,
    {},
    "Choose a replay",
    h("input", { type: "file", onchange: (event) => openFile(event.target.files[0]) }),
  );

/** What the address says is about the replay before this one, to which Back then leads. */
function openFile(file) {
  if (!file) return;
  if (hasAddress) history[followed ? "pushState" : "replaceState"](null, "", location.href.split(/[?#]/)[0]);
  followed = null;
  open(() => readAll(file.stream()));
}

async function download(url) {
  const response = await fetch(url, { credentials: "omit" }).catch(() => {
    throw new Error("its address cannot be reached, or does not let this page read it");
  });
  if (!response.ok) throw new Error(`its address answers with status ${response.status}`);
  return readAll(response.body);
}

function replayInAddress() {
  const [fragment, query] = [location.hash.slice(1), location.search].map((text) =>
    new URLSearchParams(text).get("replay"),
  );
  return fragment || query || null;
}

function openReplayInAddress() {
  const wanted = replayInAddress();
  if (wanted === followed) return;
  followed = wanted;
  if (wanted) return open(() => download(wanted));
  startAfresh();
  notice("Drop a replay file here.", fileChooser("pill"));
}

function awaitReplays() {
  addEventListener("popstate", openReplayInAddress); // unlike hashchange, it also comes when only the query differs
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  });
  openReplayInAddress();
}

if (contents.replay) open(() => embedded(contents.replay));
else awaitReplays();
