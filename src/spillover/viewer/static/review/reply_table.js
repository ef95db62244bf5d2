/** Two replies to the same turn, key by key, with what differs brought forward. It knows no game's keys. */

import { h } from "viewer/dom.js";

const isObject = (value) => value?.constructor === Object;

export function replyTable(played, other, otherName) {
  const heading = h(
    "tr",
    {},
    h("td"),
    ["Played", otherName].map((name) => h("th", {}, name)),
  );
  return h("table.replies", {}, h("thead", {}, heading), h("tbody", {}, rowsOf("", [played, other])));
}

/** Items such as `{at: "A1", verb: "hold"}` by their first value, so that both replies' line up; else by number. */
function itemsOf(lists) {
  const nameOf = (item) => isObject(item) && Object.values(item)[0];
  const isNamed = (list) => new Set(list.map(nameOf).filter((name) => typeof name === "string")).size === list.length;
  const entry = lists.every(isNamed)
    ? (item) => [nameOf(item), Object.fromEntries(Object.entries(item).slice(1))]
    : (item, index) => [index + 1, item];
  return lists.map((list) => new Map(list.map(entry)));
}

/** An object that both replies have gets a row for each of its keys, and a list one for each of its items. */
function rowsOf(label, values) {
  const keys = Object.keys(Object.assign({}, ...values));
  const inner = (key) => values.map((value) => value[key]);
  if (values.every(isObject))
    return keys.flatMap((key) => rowsOf(`${label && `${label}: `}${key.replaceAll("_", " ")}`, inner(key)));
  if (values.every(Array.isArray) && keys.length) {
    const items = itemsOf(values);
    const names = new Set(items.flatMap((byName) => [...byName.keys()]));
    return [...names].map((name) =>
      row(
        `${label}: ${name}`,
        items.map((byName) => byName.get(name)),
      ),
    );
  }
  return row(label, values);
}

function row(label, values) {
  const texts = values.map(inWords);
  const cells = texts.map((text) => h("td", {}, text));
  return h(texts[0] === texts[1] ? "tr" : "tr.differs", {}, h("th", { scope: "row" }, label), cells);
}

function inWords(value) {
  if (Array.isArray(value)) return value.map(inWords).join("; ") || "–";
  if (!isObject(value)) return `${value ?? "–"}`;
  return Object.entries(value)
    .map(([key, inner]) => `${key}\u00a0${inWords(inner)}`)
    .join(", ");
}
