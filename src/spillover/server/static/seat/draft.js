/** A seat's draft from turn to turn. The server holds a copy, to give back after a reload and to play if time runs out. */

import { isFreeText } from "live/seat/schema.js";

const SEND_AFTER_MS = 100; // a slider reports far more often than the server would bear

/** @param {import("live/types.js").Controls} controls */
export function drafting(controls, constants, send) {
  const form = {
    played: null,
    draft: null,
    notes: "",
    isTouched: false, // until then, the fallback bot is the better guess at the person's wish
    faults: [], // the objections to the parts that the server's copy goes without
    leftOut: null, // what the last turn went without, if its draft was played
  };
  let turn, timer;

  /** Take up the turn that follows `played`: where it was left, or afresh. */
  function open({ view, you }, played) {
    if (!turn) Object.assign(form, { notes: you.notes }, JSON.parse(you.form || "{}"));
    turn = { view, constants, schema: you.schema };
    if (form.played !== played) moveOn(played, you.lapses);
    return (turn = { ...turn, draft: form.draft });
  }

  /** Notes last all game, and a line that missed its turn waits in its box. */
  function moveOn(played, lapses) {
    const hasLapsed = form.draft && lapses.some((lapse) => lapse.turn === form.played + 1);
    const unsent = hasLapsed ? linesIn(form.draft) : [];
    const draft = Object.assign(controls.draft(turn, form.draft), Object.fromEntries(unsent));
    const leftOut = { faults: hasLapsed ? form.faults : [], line: unsent.length > 0 };
    Object.assign(form, { played, draft, isTouched: false, faults: [], leftOut });
  }

  const linesIn = (values) => Object.entries(values).filter(([key, value]) => value && key !== "notes" && isFreeText(turn.schema.properties?.[key]));
  const objectionTo = (draft) => controls.objection?.({ ...turn, draft });
  const takesNotes = () => isFreeText(turn.schema.properties?.notes) && !("notes" in form.draft);
  const replyOf = (draft) => ({ ...controls.reply({ ...turn, draft }), ...(takesNotes() && { notes: form.notes }) });

  /** The draft with each part that the rules would cut put back as the turn began, and why. */
  function withoutFaults() {
    if (!objectionTo(form.draft)) return [form.draft, []];
    const [draft, faults] = [controls.draft(turn, null), []];
    for (const [key, value] of Object.entries(form.draft)) {
      const fault = objectionTo({ ...draft, [key]: value });
      if (fault) faults.push(fault);
      else draft[key] = value;
    }
    return [draft, faults];
  }

  /** Talk goes only with the button, because nothing else says that a line is finished. */
  function unspoken(draft) {
    const reply = replyOf(draft);
    for (const [key] of linesIn(reply)) reply[key] = "";
    return reply;
  }

  function deposit() {
    timer = clearTimeout(timer);
    if (!form.isTouched) return;
    const [draft, faults] = withoutFaults();
    form.faults = faults;
    send({ type: "draft", turn: form.played + 1, reply: objectionTo(draft) ? null : unspoken(draft), form: JSON.stringify(form) });
  }
  addEventListener("pagehide", deposit);

  return {
    open,
    deposit,
    takesNotes,
    form,
    objection: () => objectionTo(form.draft),
    touch() {
      form.isTouched = true;
      timer ??= setTimeout(deposit, SEND_AFTER_MS);
    },
    commit() {
      deposit();
      send({ type: "reply", turn: form.played + 1, reply: replyOf(form.draft) });
    },
  };
}
