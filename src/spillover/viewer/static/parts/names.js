/** Players' names, shortened so that they can still be told apart. `league/report/labels.py` does the same. */

import { h } from "viewer/dom.js";

const LONGEST = 40;

const wordsOf = (name) => name.match(/[^\p{L}\p{N}]?[\p{L}\p{M}\p{N}]{0,10}/gu).filter(Boolean);

/** It wraps, since a cut by the browser could take the very part that tells it from one of `rivals`. */
export const playerName = (name, rivals) => h("bdi.name", { title: name }, shortened(name, rivals));

/** Keeps each word at which the name first differs from a rival, and then as much of its start as fits. */
function shortened(name, rivals) {
  if (name.length <= LONGEST) return name;
  const words = wordsOf(name);
  const kept = new Set(rivals.map(wordsOf).map((other) => words.findIndex((word, index) => word !== other[index])));
  const text = () =>
    words
      .map((word, index) => (kept.has(index) ? word : "…"))
      .join("")
      .replace(/…+/g, "…");
  for (let index = 0; text().length + words[index]?.length <= LONGEST; index++) kept.add(index);
  return text();
}
