/** The end: the scores, and the replay to watch or keep. Both are in the page by then, so the server may go. */

import { embedded } from "viewer/replay/bytes.js";
import { dialog } from "viewer/parts/dialog.js";
import { fill, h, tinted } from "viewer/dom.js";
import { counted, exact } from "viewer/numbers.js";
import { token } from "viewer/parts/frame.js";

const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };

export function outcome({ rules, sharedScore }, controls) {
  const element = h("section.panel.outcome", { hidden: "", role: "status" });
  const frame = h("iframe", { sandbox: "allow-scripts", title: "Replay" });
  const viewer = dialog("Replay", frame);
  viewer.classList.add("full-viewer");
  viewer.onclose = () => frame.removeAttribute("srcdoc");
  const watch = h("button.pill", { type: "button", disabled: "" }, "Preparing the replay…");
  const save = h("a.quiet", { download: `${rules.game}.replay` }, "Save the file");

  async function show({ phase, seats, you, headline, results, replay }, colourOf) {
    if (phase !== "over" || !element.hidden) return;
    save.href = URL.createObjectURL(new Blob([await embedded(replay)]));
    const standings = seats.toSorted((a, b) => b.score - a.score);
    const kicker = results.reason === "complete" ? "The end" : `Ended early: ${results.reason}`;
    const { title = sharedScore ? "One score for all" : verdict(standings, you), text = headline, remarks } = controls.ending?.(results, rules.constants) ?? {};
    const remark = (given) => given && h("small.remark", tinted(given.colour), given.text);
    const row = ({ alias, name, score, fallbacks }) =>
      h(
        alias === you?.alias ? "li.you" : "li",
        {},
        token({ alias, colour: colourOf(alias) }),
        h("span", {}, h("b", {}, alias), h("bdi.hint", {}, alias === you?.alias ? "you" : !alias.startsWith(name) && name), remark(remarks?.[alias])),
        h("span.flag", {}, fallbacks > 0 && counted(fallbacks, "fallback")),
        h("b", {}, exact(score)),
      );
    fill(element, h("p.kicker", {}, kicker), h("h2", {}, title), h("p", {}, text), h("ol", {}, standings.map(row)), h(".buttons", {}, watch, save));
    element.hidden = false;
    element.scrollIntoView({ block: "nearest" });
  }

  function offer(page) {
    Object.assign(watch, { hidden: !page, disabled: false, textContent: "Watch the replay" });
    watch.onclick = () => (viewer.showModal(), (frame.srcdoc = page));
  }

  return { element, viewer, show, offer };
}

function verdict(standings, you) {
  const own = standings.find(({ alias }) => alias === you?.alias);
  const isTied = standings[0].score === standings[1]?.score;
  if (!own) return isTied ? "A tie at the top" : `${standings[0].alias} wins`;
  const place = 1 + standings.filter(({ score }) => score > own.score).length;
  if (place === 1) return isTied ? "You share first place" : "You win";
  return `You came ${place}${ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(place)]} of ${standings.length}`;
}
