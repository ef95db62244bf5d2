/** The live page: a seat's, or a spectator's. Each snapshot from the server says all that it has to show. */

import { playback } from "live/playback.js";
import { decisionPanel } from "live/deciding.js";
import { genericControls } from "live/generic.js";
import { keepConnected } from "live/socket.js";
import { outcome } from "live/outcome.js";
import { rulesDialog } from "live/rules.js";
import { roster, talkLog } from "live/seats.js";
import { statusBar } from "live/status.js";
import { boardPanel } from "live/board_panel.js";
import { fill, h } from "viewer/dom.js";
import { masthead } from "viewer/parts/frame.js";

const contents = JSON.parse(document.getElementById("contents").textContent);
const { rules } = contents;
const board = contents.hasBoard ? (await import(`games/${rules.game}/board.js`)).board : null;
const controls = contents.hasControls ? (await import("controls/controls.js")).controls : genericControls;
const seesAll = contents.games.length > 0;
const asSeatsSeeIt = (board) => ({ ...board, legend: board.legend.filter(({ hidden }) => !hidden) });

const stage = boardPanel(board && (seesAll ? board : asSeatsSeeIt(board)), controls, (hit) => panel.pick(hit));
const panel = decisionPanel(controls, rules.constants, { send: (frame) => socket.send(frame), onChange: preview });
const status = statusBar(panel.hurry);
const seats = roster();
const talk = talkLog();
const isSeat = /player\/?$/.test(location.pathname);
const ending = outcome(contents, controls);
const book = rulesDialog(rules);
const follow = board && seesAll ? playback(contents.games, stage) : null;
let scene = null;

document.head.append(h("style", {}, contents.styles));
fill(
  document.body,
  masthead(rules.game, board?.about ?? contents.summary, h("button.quiet", { type: "button", onclick: () => book.showModal() }, "Rules")),
  h(
    isSeat ? "main.live.seated" : "main.live.watching",
    {},
    h(".table-side", {}, stage.element, isSeat && [talk.element, seats.element]),
    h(".own-side", {}, ending.element, panel.element, !isSeat && [seats.element, talk.element], h(".action", {}, panel.objection, status.element, panel.button)),
  ),
  book,
  ending.viewer,
);

const socket = keepConnected({
  onFrame(frame) {
    if (frame.type === "table") show(frame);
    if (frame.type === "replay") ending.offer(frame.page);
  },
  onTrouble(text) {
    status.interrupt(text);
    panel.suspend();
  },
});

/** @param {import("live/types.js").Snapshot} snapshot */
function show(snapshot) {
  const { view, you } = snapshot;
  const played = snapshot.turn - (snapshot.phase === "deciding");
  scene = board && view && ((!you && controls.publicScene) || board.fromView)(view);
  const looks = scene ? board.seats(scene) : [];
  const colourOf = (alias) => looks.find((seat) => alias.startsWith(seat.alias))?.colour ?? "muted";

  if (you) panel.show(snapshot, played, colourOf(you.alias));
  if (follow && snapshot.replay) follow(snapshot.replay, played);
  else if (scene) stage.glideTo(panel.preview(scene), played);
  else stage.describe(snapshot.headline, you?.description);
  status.show(snapshot);
  seats.show(snapshot, colourOf);
  talk.show(played, !isSeat && snapshot.headline, saidIn(snapshot), (scene && controls.news?.(scene)) || [], colourOf);
  ending.show(snapshot, colourOf);
  Object.assign(document.documentElement.dataset, { phase: snapshot.phase, turn: snapshot.turn });
}

function preview() {
  if (scene) stage.amend(panel.preview(scene));
}

function saidIn({ view, you, seats, replay }) {
  if (replay && !you) return seats.filter(({ say }) => say).map(({ alias, say }) => ({ alias, text: say }));
  return (view && controls.talk?.(view)) || [];
}
