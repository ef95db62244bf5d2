/** Reading the JSON Schema of a reply. */

import { capitalised } from "viewer/numbers.js";

/** Of a schema that allows several kinds of value, the first that is not null. */
export function plain(schema) {
  const [first = schema] = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
  return { ...first, type: [first.type].flat().find((type) => type !== "null"), enum: "const" in first ? [first.const] : first.enum };
}

export const isFreeText = (schema = {}) => plain(schema).type === "string" && !plain(schema).enum;

export const inWords = (key) => capitalised(key.replace(/(?<=[a-z])([A-Z])|_/g, (_, capital = "") => ` ${capital.toLowerCase()}`));

export function blank(anySchema) {
  const schema = plain(anySchema);
  if (schema.enum) return schema.enum[0];
  if (schema.type === "object") return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, inner]) => [key, blank(inner)]));
  if (schema.type === "array") return Array.from({ length: schema.minItems ?? 0 }, () => blank(schema.items));
  return { string: "", boolean: false }[schema.type] ?? schema.minimum ?? Math.min(0, schema.maximum ?? 0);
}

/** What is wrong with the first number that does not fit. A form's widgets let nothing else go wrong. */
export function faultIn(anySchema, value, name = "") {
  const { type, properties, items, minimum = -Infinity, maximum = Infinity, enum: options } = plain(anySchema);
  if (options) return;
  if (type === "object") return Object.keys(value).map((key) => faultIn(properties[key], value[key], `${name && `${name}: `}${inWords(key)}`)).find(Boolean);
  if (type === "array") return value.map((item, index) => faultIn(items, item, `${name} ${index + 1}`)).find(Boolean);
  if (type === "integer" && !Number.isInteger(value)) return `${name} must be a whole number.`;
  if (value < minimum) return `${name} must be ${minimum} or more.`;
  if (value > maximum) return `${name} must be ${maximum} or less.`;
}
