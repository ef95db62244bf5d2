/** The controls of a game that brings none: a form made from the schema of its replies. */

import { blank, faultIn, inWords, isFreeText, plain } from "live/seat/schema.js";
import { choice, field, menu, numberBox, slider, smallButton, textBox } from "live/widgets.js";
import { h } from "viewer/dom.js";

const MOST_BUTTONS = 6;

/** @type {import("live/types.js").Controls} */
export const genericControls = {
  commit: "Play this turn",
  advice: () => "Set your reply below, then send it. All seats decide at once. The rules are at the top of the page.",
  draft({ schema }) {
    const draft = blank(schema);
    if (isFreeText(schema.properties?.notes)) delete draft.notes; // the panel has a field for them
    return draft;
  },
  form: ({ schema, draft }) => fieldsOf(schema, draft, ""),
  objection: ({ schema, draft }) => faultIn(schema, draft),
  reply: ({ draft }) => draft,
};

const fieldsOf = ({ properties }, target, path) =>
  Object.keys(target).map((key) => fieldOf(plain(properties[key]), target, key, `${path}${inWords(key)}`));

function fieldOf(schema, target, key, name) {
  const { type, description, minimum: low, maximum: high } = schema;
  const options = type === "boolean" ? [false, true] : schema.enum;
  const labelled = (...widgets) => field(name, description, widgets);
  if (options?.length > MOST_BUTTONS) return labelled(menu(name, target, key, options));
  if (options) return labelled(choice(name, target, key, options.map((value) => ({ value, label: `${value}` }))));
  if (type === "object") return fieldsOf(schema, target[key], `${name}: `);
  if (type === "array") return labelled(listOf(schema, target[key], name));
  if (type === "string") return labelled(textBox(name, target, key, { longest: schema.maxLength }));
  const range = { low, high, step: type === "integer" ? 1 : "any", hint: description };
  return low === undefined || high === undefined ? labelled(numberBox(name, target, key, range)) : slider(name, target, key, range);
}

function listOf({ items, minItems = 0, maxItems = Infinity }, list, name) {
  const item = (_, index) => {
    const remove = list.length > minItems && smallButton("Remove", () => list.splice(index, 1), `Remove ${name} ${index + 1}`);
    return h(".item", {}, fieldOf(plain(items), list, index, `${name} ${index + 1}`), remove);
  };
  return [list.map(item), list.length < maxItems && smallButton("Add one", () => list.push(blank(items)), `Add to ${name}`)];
}
