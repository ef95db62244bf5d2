/** Light and dark, and the theme's colours for what is drawn on a canvas. */

import { h, iconButton } from "viewer/dom.js";

const NAMES = [
  ..."paper panel field line ink muted blue amber green pink sky umber red".split(" "),
  ..."amber-text sky-text on-amber on-sky".split(" "),
];
const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();
let current = null;

/** A reload keeps the reader's choice. Storage throws in a sandboxed frame, which then goes without. */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {}
}
withStorage(({ spilloverTheme: theme }) => theme && (root.dataset.theme = theme));

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @returns {{dark: boolean} & Record<string, string>} each colour of theme.css, as the canvas understands it */
export function palette() {
  if (current) return current;
  const probe = root.appendChild(h("span"));
  current = { dark: root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches };
  for (const name of NAMES) {
    probe.style.color = `var(--${name})`;
    current[name] = getComputedStyle(probe).color;
  }
  probe.remove();
  return current;
}

export const onThemeChange = (listener, signal) => changes.addEventListener("change", listener, { signal });

export const themeButton = () =>
  iconButton("theme", "Switch between light and dark", () => {
    root.dataset.theme = palette().dark ? "light" : "dark";
    withStorage((storage) => (storage.spilloverTheme = root.dataset.theme));
    announce();
  });

function announce() {
  current = null;
  changes.dispatchEvent(new Event("change"));
}

prefersDark.addEventListener("change", announce);
