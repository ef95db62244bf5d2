/** What has been said and done, newest first, and a cue that leads to it when it is out of sight. */

import { fill, h, tinted } from "viewer/dom.js";

export function talkLog(turnName) {
  const lines = h("ol", { "aria-live": "polite", tabindex: 0 });
  const element = h("section.panel.talk", { hidden: "", "aria-label": "Said at the table" }, lines);
  const cue = h("button.cue", { type: "button", hidden: "", onclick: () => element.scrollIntoView({ block: "center" }) });
  let isInSight = false;

  function onSight(sightings) {
    isInSight = sightings.at(-1).intersectionRatio >= 0.5;
    cue.hidden ||= isInSight;
  }
  // The bar that holds the cue covers the foot of the screen.
  const lookout = new IntersectionObserver(onSight, { threshold: 0.5, rootMargin: "0px 0px -15% 0px" });
  lookout.observe(element);

  /** A line is `{text, colour}`, with `alias` if it was spoken and `isOwn` if by the reader. */
  function add(turn, headline, news, said) {
    const when = () => !headline && h("small", {}, `${turnName} ${turn} `);
    const item = ({ text, colour }) => h("li.news", tinted(colour), when(), text);
    const line = ({ alias, text, colour, isOwn }) => h("li", tinted(colour), when(), h("b", {}, isOwn ? "You" : alias), " ", h("q", { dir: "auto" }, text));
    lines.prepend(...(headline ? [h("li.headline", {}, headline)] : []), ...news.map(item), ...said.map(line));
    lines.scrollTop = 0;
    element.hidden = !lines.children.length;

    const [first, ...more] = [...said.filter(({ isOwn }) => !isOwn), ...news];
    cue.hidden = !first || isInSight;
    if (first) fill(cue, h("span", {}, first.alias && h("b", {}, first.alias, ": "), first.text), more.length > 0 && h("b.more", {}, `+${more.length}`));
  }
  return { element, cue, add };
}
