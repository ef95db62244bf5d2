/** The controls of a game that brings none: a form made from the schema of its replies. */

import { choice, field, menu, numberBox, slider, smallButton, textBox } from "live/widgets.js";
import { h } from "viewer/dom.js";
import { capitalised } from "viewer/numbers.js";

const MOST_BUTTONS = 6;

/** @type {import("live/types.js").Controls} */
export const genericControls = {
  commit: "Play this turn",
  advice: () => "Set your reply below, then send it. All seats decide at once. The rules are at the top of the page.",
  draft: ({ schema }) => blank(schema),
  form: ({ schema, draft }) => fieldsOf(schema, draft, ""),
  reply: ({ draft }) => draft,
};

/** Of a schema that allows several kinds of value, the first that is not null. */
function plain(schema) {
  const [first = schema] = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
  return { ...first, type: [first.type].flat().find((type) => type !== "null"), enum: "const" in first ? [first.const] : first.enum };
}

function blank(anySchema) {
  const schema = plain(anySchema);
  if (schema.enum) return schema.enum[0];
  if (schema.type === "object") return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, inner]) => [key, blank(inner)]));
  if (schema.type === "array") return Array.from({ length: schema.minItems ?? 0 }, () => blank(schema.items));
  return { string: "", boolean: false }[schema.type] ?? schema.minimum ?? 0;
}

const inWords = (key) => capitalised(key.replace(/(?<=[a-z])([A-Z])|_/g, (_, capital = "") => ` ${capital.toLowerCase()}`));

const fieldsOf = ({ properties = {} }, target, path) =>
  Object.entries(properties).map(([key, schema]) => fieldOf(plain(schema), target, key, `${path}${inWords(key)}`));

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
