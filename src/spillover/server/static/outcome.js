/** The end: the scores, and the replay to watch or keep. Both are in the page by then, so the server may go. */

import { comparison } from "live/solo/comparison.js";
import { menuForm } from "live/solo/menu.js";
import { moves } from "live/solo/moves.js";
import { fill, h, tinted } from "viewer/dom.js";
import { whyStopped } from "viewer/ending.js";
import { counted, exact } from "viewer/numbers.js";
import { dialog } from "viewer/parts/dialog.js";
import { token } from "viewer/parts/frame.js";
import { embedded } from "viewer/replay/bytes.js";

const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };

/** With `solo`, the page is that of a person whose server stays up, and who can learn from the game and start another. */
export function outcome({ rules, sharedScore, solo }, controls, { story, lookBack, lapse }) {
  const result = h("section.panel.outcome", { hidden: "", role: "status" });
  const review = h("section.panel.moves", { hidden: "" });
  const replay = replayButtons(rules.game);
  const menu = solo && dialog("New game", menuForm(solo.menu));
  const newGame = (kind) => menu && h(`button.${kind}`, { type: "button", onclick: () => menu.showModal() }, "New game");
  const tools = newGame("tool.new-game");

  function show(snapshot, colourOf) {
    const { phase, turn, stop, you } = snapshot;
    if (phase !== "over" || !result.hidden) return;
    if (stop?.cause === "abandoned") return; // for the next game, which the page is about to load
    const staysUp = solo && !stop?.cause; // whatever else cuts a game short stops its server too
    if (!staysUp) tools?.remove();
    replay.watch.className = staysUp ? "tool" : "pill";
    const seats = snapshot.seats.map((seat) => ({ ...seat, colour: colourOf(seat.alias) }));
    const standings = seats.toSorted((a, b) => b.score - a.score);
    const { kicker, title, text, remarks } = wordsFor(snapshot, standings);
    fill(
      result,
      h("p.kicker", {}, kicker),
      h("h2", {}, title),
      h("p", {}, text),
      lapse, // it leaves the button's bar, which goes
      h(".buttons", {}, staysUp && newGame("pill"), turn > 0 && [replay.watch, replay.save]),
      solo && !stop && comparison(solo, seats.find(({ alias }) => alias === you.alias).score),
      turn > 0 && h("ol.standings", {}, standings.map((seat) => standing(seat, seat.alias === you?.alias, remarks?.[seat.alias]))),
    );
    if (staysUp && turn > 0) fill(review, moves(solo, { turns: turn, story, seats }, { lookBack, onPage: replay.prefer })).hidden = false;
    replay.keep(snapshot.replay);
    result.hidden = false;
    result.scrollIntoView({ block: "nearest" });
  }

  /** A game that was cut short from outside has no winner. One that ran out of its own time has. */
  function wordsFor({ turn, stop, you, headline, results }, standings) {
    if (stop && (stop.cause || turn === 0)) {
      const text = turn > 0 ? `These are the scores after ${counted(turn, story.turnName.toLowerCase())}.` : "Nothing was played.";
      return { kicker: "Ended early", title: whyStopped(stop), text };
    }
    const { title, text = headline, remarks } = controls.ending?.(results, rules.constants) ?? {};
    const kicker = stop ? whyStopped(stop) : "The end";
    return { kicker, title: title ?? (sharedScore ? "One score for all" : verdict(standings, you)), text, remarks };
  }

  return { element: [result, review], tools, viewer: [replay.viewer, menu], show, offer: replay.offer };
}

function replayButtons(game) {
  const frame = h("iframe", { sandbox: "allow-scripts", title: "Replay" });
  const viewer = dialog("Replay", frame);
  viewer.classList.add("full-viewer");
  viewer.onclose = () => frame.removeAttribute("srcdoc");
  const watch = h("button", { type: "button", disabled: "" }, "Preparing the replay…");
  const save = h("a.tool", { download: `${game}.replay` }, "Save the file");
  let preferred;

  function offer(page) {
    Object.assign(watch, { hidden: !page, disabled: false, textContent: "Watch the replay" });
    watch.onclick = () => (viewer.showModal(), (frame.srcdoc = preferred ?? page));
  }
  const prefer = (page) => offer((preferred = page));
  const keep = async (file) => (save.href = URL.createObjectURL(new Blob([await embedded(file)])));
  return { viewer, watch, save, offer, prefer, keep };
}

const standing = ({ alias, colour, name, score, fallbacks }, isOwn, remark) =>
  h(
    isOwn ? "li.you" : "li",
    {},
    token({ alias, colour }),
    h(
      "span.who",
      {},
      h("b", {}, alias),
      h("bdi.hint", {}, isOwn ? "you" : !alias.startsWith(name) && name),
      remark && h("small.remark", tinted(remark.colour), remark.text),
    ),
    h("span.flag", {}, fallbacks > 0 && counted(fallbacks, "fallback")),
    h("b", {}, exact(score)),
  );

function verdict(standings, you) {
  const own = standings.find(({ alias }) => alias === you?.alias);
  const isTied = standings[0].score === standings[1]?.score;
  if (!own) return isTied ? "A tie at the top" : `${standings[0].alias} wins`;
  const place = 1 + standings.filter(({ score }) => score > own.score).length;
  if (place === 1) return isTied ? "You share first place" : "You win";
  return `You came ${place}${ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(place)]} of ${standings.length}`;
}
