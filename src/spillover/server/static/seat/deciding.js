/** A seat's own panel: the game's controls around a draft, its notes, and the button that sends them. */

import { drafting } from "live/seat/draft.js";
import { lapsesInWords } from "live/seat/lapses.js";
import { field, REDRAW, REFRESH, textArea } from "live/widgets.js";
import { fill, h } from "viewer/dom.js";
import { token } from "viewer/parts/frame.js";

const DOUBLE_CLICK_MS = 500;

/** @param {import("live/types.js").Controls} controls */
export function decisionPanel(controls, constants, { turnName, tools, send, onChange }) {
  const draft = drafting(controls, constants, send);
  const [heading, advice, fields] = [h("header"), h("details.advice"), h("fieldset.fields")];
  const notes = h(".fields", { oninput: remember }); // apart, so that they can be written while others decide
  const element = h("form.panel", { id: "decision", hidden: "", onsubmit }, heading, advice, fields, notes);
  const button = h("button.pill.commit", { type: "submit", form: "decision", hidden: "" }, controls.commit);
  const [lapse, objection] = [h("p.lapse", { role: "alert" }), h("p.objection", { role: "alert" })];
  let [turn, isAsked, isSent, isCutOff] = [null, false, false, false];
  /** A new turn holds the button for a moment, so that a click meant for the last one does not end it too. */
  let guard;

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

  function show(snapshot, played, colour) {
    const { phase, you } = snapshot;
    if (draft.form.played !== played) begin(snapshot, played, colour);
    if (isCutOff) draft.deposit();
    if (isCutOff || you.problem) isSent = false;
    [isAsked, isCutOff] = [you.deciding && !isSent, false];
    element.hidden = button.hidden = phase === "over";
    fields.disabled = phase === "deciding" && !isAsked;
    announce(lapse, you.problem || lapsesInWords(you, draft.form, turnName.toLowerCase()));
    checkDraft();
  }

  function begin(snapshot, played, colour) {
    const { alias } = snapshot.you;
    const isFirst = !turn;
    [turn, isSent] = [draft.open(snapshot, played), false];
    if (isFirst) fill(notes, draft.takesNotes() && notesField());
    else hold();
    fill(heading, token({ alias, colour }), h("h2", {}, h("small", {}, "You play"), alias), tools);
    fill(advice, h("summary", {}, "How to play"), [controls.advice(turn)].flat().map((paragraph) => h("p", {}, paragraph)));
    advice.open = played === 0;
    element.style.setProperty("--tint", `var(--${colour})`);
    drawForm();
  }

  function checkDraft() {
    announce(objection, draft.objection() ?? "");
    button.disabled = !isAsked || Boolean(guard || objection.textContent);
  }

  function hold() {
    clearTimeout(guard);
    guard = setTimeout(() => ((guard = null), checkDraft()), DOUBLE_CLICK_MS);
  }

  function drawForm() {
    const focused = fields.contains(document.activeElement) && document.activeElement.name;
    fill(fields, controls.form(turn));
    const namesakes = [...fields.elements].filter((input) => input.name === focused);
    const heir = namesakes.find((input) => input.checked) ?? namesakes[0];
    heir?.focus({ preventScroll: true });
    if (heir?.type === "text") heir.selectionStart = heir.value.length; // a line that outlasted its turn is typed on
  }

  function notesField() {
    const box = textArea("Private notes", draft.form, "notes", { longest: turn.schema.properties.notes.maxLength });
    return field("Private notes", "no player sees them before the end", box);
  }

  function remember() {
    guard = clearTimeout(guard); // whoever changes the draft has seen the new turn
    draft.touch();
    checkDraft();
    onChange();
  }

  function onsubmit(event) {
    event.preventDefault();
    draft.commit();
    [isAsked, isSent, fields.disabled] = [false, true, true];
    checkDraft();
  }

  return {
    element,
    button,
    lapse,
    objection,
    show,
    preview: (scene) => (turn && !element.hidden && controls.preview?.(turn, scene)) || scene,
    pick(hit) {
      const wasUsed = Boolean(turn && !fields.disabled && !element.hidden && controls.pick?.(turn, hit));
      if (wasUsed) fields.dispatchEvent(new Event(REDRAW));
      return wasUsed;
    },
    /** The socket is lost, and perhaps what was last sent on it. */
    suspend() {
      [isAsked, isCutOff, button.disabled] = [false, true, true];
    },
  };
}

/** A screen reader repeats an alert whenever it is set. */
const announce = (element, text) => element.textContent !== text && (element.textContent = text);
