/** Finds the replay, in the page itself, at `#replay=URL` or dropped on the window, and opens it. */

import { fill, h } from "viewer/dom.js";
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

/** @param {() => Promise<Uint8Array>} load */
async function open(load) {
  current.abort();
  const { signal } = (current = new AbortController());
  delete root.dataset.verified;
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
    present({ timeline, ...game, transcript, reviews }, { mismatch, signal, looping: !contents.replay });
    root.dataset.verified = !mismatch;
    setTimeout(tellHost, 0, "ready"); // not on an animation frame, which never comes in a frame that is out of sight
  } catch (error) {
    if (signal.aborted) return;
    current.abort();
    const message = `This replay cannot be shown: ${error.message}.`;
    notice(h("span", { role: "alert" }, message), !contents.replay && fileChooser());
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

const openFile = (file) => file && open(() => readAll(file.stream()));

const fileChooser = () =>
  h(
    "label.pill",
    {},
    "Choose a replay",
    h("input", { type: "file", onchange: (event) => openFile(event.target.files[0]) }),
  );

async function download(url) {
  const response = await fetch(url, { credentials: "omit" }).catch(() => {
    throw new Error("its address cannot be reached, or does not let this page read it");
  });
  if (!response.ok) throw new Error(`its address answers with status ${response.status}`);
  return readAll(response.body);
}

function awaitReplays() {
  let address;
  function followAddress() {
    const [fragment, query] = [location.hash.slice(1), location.search].map((text) =>
      new URLSearchParams(text).get("replay"),
    );
    const wanted = fragment ?? query;
    if (wanted && wanted !== address) open(() => download(wanted));
    address = wanted;
  }
  addEventListener("hashchange", followAddress);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  });
  notice("Drop a replay file here.", fileChooser());
  followAddress();
}

if (contents.replay) open(() => embedded(contents.replay));
else awaitReplays();
