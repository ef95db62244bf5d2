/** Building elements. Strings only ever become text nodes, so nothing that a player wrote is read as markup. */

/**
 * @param {string} selector  A tag and its classes, such as "button.plate".
 * @param {object} attributes  `onclick` and the like take functions; `style` takes an object.
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag || "div"), { class: classes.join(" ") || null, ...attributes }, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((rule) => element.style.setProperty(...rule));
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** Replace an element's children. Lists are flattened, and null, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A function that runs `render` only when its argument has changed, to spare the layout on most frames. */
export function onChange(render) {
  let last;
  return (value) => {
    const key = JSON.stringify(value);
    if (key !== last) render(value);
    last = key;
  };
}

/** Attributes that give an element one of the theme's colours: `--tint` for shapes, and `--tint-text` for words. */
export const tinted = (colour, style = {}) => ({
  style: { "--tint": `var(--${colour})`, "--tint-text": `var(--${colour}-text, var(--${colour}))`, ...style },
});

const ICONS = {
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M7.5 6h2v12h-2zM14.5 6h2v12h-2z",
  back: "M7 6v12M18 7v10l-7.5-5z",
  forward: "M17 6v12M6 7v10l7.5-5z",
  loop: "M4 12V11a4 4 0 0 1 4-4h11m-3-3 3 3-3 3M20 12v1a4 4 0 0 1-4 4H5m3 3-3-3 3-3",
  check: "m5 12.5 4.5 4.5L19 7.5",
  warning: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.1",
  close: "m6 6 12 12M18 6 6 18",
  theme: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16v16M12 8h5M12 12h7M12 16h5",
  link: "M10 14l4-4M8.5 11 6 13.5a3.2 3.2 0 0 0 4.5 4.5l2.5-2.5M11 8.5 13.5 6a3.2 3.2 0 0 1 4.5 4.5L15.5 13",
  previous: "m14.5 6-6 6 6 6",
  next: "m9.5 6 6 6-6 6",
  help: "M8.5 9a3.5 3.5 0 1 1 5.3 3c-1.2.7-1.8 1.3-1.8 2.8M12 18.5v.1",
};

export const icon = (name) =>
  svg("svg", { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

export const iconButton = (name, label, onclick) =>
  h("button.round", { type: "button", "aria-label": label, title: label, onclick }, icon(name));
