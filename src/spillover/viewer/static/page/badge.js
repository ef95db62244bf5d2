/** Verification in sight. */

import { h, icon } from "viewer/dom.js";
import { capitalised, counted } from "viewer/numbers.js";

export function badge({ lastTick, recording: { seed, config } }, mismatch) {
  if (mismatch) return h("span.badge.failed", {}, icon("warning"), "Not verified");
  const title = `This page played the episode again by the game's own rules, and every hash matched.\nVariant ${config.variant}, seed ${seed}.`;
  return h("span.badge", { title }, icon("check"), "Verified", h("small", {}, counted(lastTick, "tick")));
}

export function warning({ tick, problem }) {
  const finding = Number.isInteger(tick) ? `Tick ${tick} differs: ${problem}` : capitalised(problem);
  return h(
    "p.warning-bar",
    { role: "alert" },
    h("b", {}, "This replay does not verify. "),
    `${finding}. You see what the rules make of its decisions.`,
  );
}
