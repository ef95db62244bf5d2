/** A seat's own panel: the game's controls around a draft, which outlasts a reload, and the button that sends it. */

import { REDRAW, REFRESH } from "live/widgets.js";
import { fill, h } from "viewer/dom.js";
import { token } from "viewer/parts/frame.js";

const STORE = `spillover${location.search}`;

/** @param {import("live/types.js").Controls} controls */
export function decisionPanel(controls, constants, { send, onChange }) {
  const [heading, warning, fields] = [h("header"), h("p.problem", { role: "alert" }), h("fieldset.fields")];
  const advice = h("details.advice");
  const element = h("form.panel", { id: "decision", hidden: "", onsubmit }, heading, advice, warning, fields);
  const button = h("button.pill.commit", { type: "submit", form: "decision", hidden: "" }, controls.commit);
  const objection = h("p.objection", { role: "alert" });
  let turn = null;
  let kept = recall();
  let isAsked = false;

  fields.addEventListener("input", () => {
    for (const part of fields.querySelectorAll(".following")) part.dispatchEvent(new Event(REFRESH));
    remember();
  });
  fields.addEventListener("keydown", (event) => {
    // Enter after a line of talk or an amount means "that is typed", and must not end the turn.
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("[type=text], [type=number]")) return;
    event.preventDefault();
    button.focus({ preventScroll: true });
  });
  fields.addEventListener(REDRAW, () => (remember(), drawForm()));

  function show({ phase, view, you }, played, colour) {
    if (kept?.played !== played) {
      kept = { played, draft: controls.draft({ view, constants, schema: you.schema }, kept?.draft ?? null), touched: false };
      turn = null;
    }
    if (!turn) {
      turn = { view, constants, schema: you.schema, draft: kept.draft };
      fill(heading, token({ alias: you.alias, colour }), h("h2", {}, h("small", {}, "You play"), you.alias));
      fill(advice, h("summary", {}, "How to play"), [controls.advice(turn)].flat().map((paragraph) => h("p", {}, paragraph)));
      advice.open = played === 0;
      element.style.setProperty("--tint", `var(--${colour})`);
      drawForm();
    }
    element.hidden = button.hidden = phase === "over";
    isAsked = you.deciding;
    checkDraft();
    fields.disabled = phase === "deciding" && !isAsked;
    warning.textContent = you.problem || (you.missedLastTurn ? "You missed the last turn, so a bot played it for you." : "");
  }

  function checkDraft() {
    objection.textContent = (!element.hidden && controls.objection?.(turn)) || "";
    button.disabled = !isAsked || objection.textContent !== "";
  }

  function drawForm() {
    const focused = fields.contains(document.activeElement) && document.activeElement.name;
    fill(fields, controls.form(turn));
    const namesakes = [...fields.elements].filter((field) => field.name === focused);
    (namesakes.find((field) => field.checked) ?? namesakes[0])?.focus({ preventScroll: true });
  }

  function remember() {
    kept.touched = true;
    try {
      sessionStorage.setItem(STORE, JSON.stringify(kept));
    } catch {
      // A framed page may have no storage, and then only a reload loses the draft.
    }
    checkDraft();
    onChange();
  }

  function onsubmit(event) {
    event?.preventDefault();
    if (!isAsked) return;
    send({ type: "reply", turn: kept.played + 1, reply: controls.reply(turn) });
    suspend();
  }

  function suspend() {
    isAsked = false;
    button.disabled = true;
  }

  return {
    element,
    button,
    objection,
    show,
    preview: (scene) => (turn && !element.hidden && controls.preview?.(turn, scene)) || scene,
    pick: (hit) => turn && !fields.disabled && !element.hidden && controls.pick?.(turn, hit) && (remember(), drawForm()),
    suspend,
    /** Time is nearly up: what a person has set is closer to their wish than a bot's move, even over an objection. */
    hurry: () => kept?.touched && onsubmit(),
  };
}

function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(STORE));
  } catch {
    return null;
  }
}
