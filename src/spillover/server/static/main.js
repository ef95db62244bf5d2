/** The live page: a seat's, or a spectator's. A snapshot says how the table stands, and adds to the log. */

import { boardPanel } from "live/board_panel.js";
import { talkLog } from "live/log.js";
import { outcome } from "live/outcome.js";
import { playback } from "live/playback.js";
import { roster } from "live/roster.js";
import { rulesDialog } from "live/rules.js";
import { decisionPanel } from "live/seat/deciding.js";
import { genericControls } from "live/seat/generic.js";
import { historyDialog } from "live/seat/history.js";
import { keepConnected, loadNextGame } from "live/socket.js";
import { statusBar } from "live/status.js";
import { fill, h } from "viewer/dom.js";
import { masthead } from "viewer/parts/frame.js";

const contents = JSON.parse(document.getElementById("contents").textContent);
const { rules } = contents;
const board = contents.hasBoard ? (await import(`games/${rules.game}/board.js`)).board : null;
const story = board ? (await import(`games/${rules.game}/story.js`)).story : { turnName: "Turn" };
const { turnName } = story;
const controls = contents.hasControls ? (await import("controls/controls.js")).controls : genericControls;
const seesAll = contents.games.length > 0;
const asSeatsSeeIt = (board) => ({ ...board, legend: board.legend.filter(({ hidden }) => !hidden) });

const stage = boardPanel(board && (seesAll ? board : asSeatsSeeIt(board)), controls, (hit) => panel.pick(hit));
const history = historyDialog(controls, turnName);
const panel = decisionPanel(controls, rules.constants, { turnName, tools: history.button, send: (frame) => socket.send(frame), onChange: preview });
const status = statusBar();
const seats = roster();
const talk = talkLog(turnName);
const isSeat = /player\/?$/.test(location.pathname);
const lookBack = board && ((view, played) => stage.glideTo(sceneOf(view), played));
const ending = outcome(contents, controls, { story, lookBack, lapse: panel.lapse });
const book = rulesDialog(rules);
const follow = board && seesAll ? playback(contents.games, story, stage) : null;
let scene = null;
let [gameId, lastLogged] = [null, 0];

document.head.append(h("style", {}, contents.styles));
fill(
  document.body,
  masthead(rules.game, board?.about ?? contents.summary, ending.tools, h("button.tool", { type: "button", onclick: () => book.showModal() }, "Rules")),
  h(
    isSeat ? "main.live.seated" : "main.live.watching",
    {},
    h(".table-side", {}, stage.element, isSeat && [talk.element, seats.element]),
    h(".own-side", {}, ending.element, panel.element, !isSeat && [seats.element, talk.element], h(".action", {}, talk.cue, panel.lapse, panel.objection, status.element, panel.button)),
  ),
  book,
  history.element,
  ending.viewer,
);

const socket = keepConnected({
  onFrame(frame) {
    if (frame.id && frame.id !== (gameId ??= frame.id)) loadNextGame();
    else if (frame.id) show(frame);
    if (frame.type === "replay") ending.offer(frame.page);
  },
  onTrouble(text) {
    status.interrupt(text);
    panel.suspend();
    document.documentElement.dataset.link = "lost";
  },
});

/** @param {import("live/types.js").Snapshot} snapshot */
function show(snapshot) {
  const { view, you } = snapshot;
  const played = snapshot.turn - (snapshot.phase === "deciding");
  scene = sceneOf(view);
  const looks = scene ? board.seats(scene) : [];
  const colourOf = (alias) => looks.find((seat) => alias.startsWith(seat.alias))?.colour ?? "muted";

  if (you) panel.show(snapshot, played, colourOf(you.alias));
  if (follow && snapshot.replay) follow(snapshot.replay, played);
  else if (scene) stage.glideTo(panel.preview(scene), played);
  else stage.describe(snapshot.headline, snapshot.description);
  status.show(snapshot);
  seats.show(snapshot, colourOf);
  for (const entry of snapshot.log) if (entry.turn > lastLogged) log(entry, you, colourOf); // a new socket starts it again
  ending.show(snapshot, colourOf);
  Object.assign(document.documentElement.dataset, { phase: snapshot.phase, turn: snapshot.turn, link: "open" });
}

function preview() {
  if (scene) stage.amend(panel.preview(scene));
}

function sceneOf(view) {
  return board && view && ((!isSeat && controls.publicScene) || board.fromView)(view);
}

/** @param {import("live/types.js").LogEntry} entry */
function log(entry, you, colourOf) {
  const { turn, headline, view, said } = entry;
  const heard = (view && controls.talk?.(view)) || [];
  const lines = [...heard, ...said.filter(({ alias }) => !heard.some((line) => alias === line.alias))];
  const news = (board && view && controls.news?.(sceneOf(view))) || [];
  talk.add(turn, !you && headline, news, lines.map((line) => ({ ...line, colour: colourOf(line.alias), isOwn: line.alias === you?.alias })));
  if (you) history.add(entry);
  lastLogged = turn;
}
