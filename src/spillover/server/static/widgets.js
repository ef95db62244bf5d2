/** What forms are made of. Each widget reads and writes `target[key]`, a part of the draft. */

import { fill, h, tinted } from "viewer/dom.js";

export const [REDRAW, REFRESH] = ["redraw", "refresh"];

/** An event handler that changes the draft, and has the form made anew. */
export const changing = (change) => (event) => {
  change(event);
  event.target.dispatchEvent(new Event(REDRAW, { bubbles: true }));
};

/** Contents that follow the draft even as it is typed, when the form as a whole must stay. They hold no input. */
export const following = (render) => h(".following", { [`on${REFRESH}`]: ({ target }) => fill(target, render()) }, render());

export const field = (label, hint, ...contents) =>
  h(".field", {}, h(".caption", {}, h("b", {}, label), hint && h("span.hint", {}, hint)), contents);

/** One of a few. An option is `{value, label}`, and `name` if its label is not plain text. */
export function choice(name, target, key, options, onChoose = () => {}) {
  const option = ({ value, label, name: spoken }) => {
    const onchange = changing(() => ((target[key] = value), onChoose(value)));
    const checked = target[key] === value ? "" : null;
    return h("label", {}, h("input", { type: "radio", name, checked, "aria-label": spoken, onchange }), h("span", {}, label));
  };
  return h(".choice", { role: "radiogroup", "aria-label": name }, options.map(option));
}

export function slider(name, target, key, { low, high, step = 1, hint }) {
  const output = h("output", {}, target[key]);
  const oninput = (event) => (output.value = target[key] = event.target.valueAsNumber);
  const input = h("input", { type: "range", name, "aria-label": name, min: low, max: high, step, value: target[key], oninput });
  return h(".field.slider", {}, h(".caption", {}, h("b", {}, name), output), input, hint && h("p.hint", {}, hint));
}

function typedInto(name, target, key, longest) {
  return { name, "aria-label": name, maxlength: longest, autocomplete: "off", oninput: (event) => (target[key] = event.target.value) };
}

export const textBox = (name, target, key, { longest, placeholder }) =>
  h("input", { ...typedInto(name, target, key, longest), type: "text", placeholder, value: target[key] });

export const textArea = (name, target, key, { longest }) => h("textarea", { ...typedInto(name, target, key, longest), rows: 2 }, target[key]);

/** `options` are the values, each shown as itself. */
export function menu(name, target, key, options) {
  const onchange = changing((event) => (target[key] = options[event.target.selectedIndex]));
  const items = options.map((value) => h("option", { selected: value === target[key] ? "" : null }, `${value}`));
  return h("select", { name, "aria-label": name, onchange }, items);
}

export function numberBox(name, target, key, { low, high, step = 1 }) {
  const oninput = (event) => (target[key] = event.target.valueAsNumber || 0);
  return h("input", { type: "number", name, "aria-label": name, min: low, max: high, step, value: target[key], oninput });
}

export const smallButton = (label, change, spoken = label) =>
  h("button.tool", { type: "button", name: spoken, "aria-label": spoken, onclick: changing(change) }, label);

/** @param {[label: string, value: string, colour?: string][]} rows */
export const facts = (rows) =>
  h("dl.facts", {}, rows.map(([label, value, colour = "ink"]) => h("div", {}, h("dt", {}, label), h("dd", tinted(colour), value))));
