/** What became of the turns in which a person sent no move, or sent one that the rules cut. */

import { capitalised, counted } from "viewer/numbers.js";

const REASONS = { timeout: "time ran out", disconnected: "you were not connected" };
const reasonFor = ({ cause }) => REASONS[cause] ?? "your move was refused";

/** @param {import("live/types.js").You} you  @param {string} noun  Such as "week". */
export function lapsesInWords({ lapses, wasCorrected }, { played, leftOut }, noun) {
  const [past, open] = [lapses.filter(({ turn }) => turn <= played), lapses.find(({ turn }) => turn > played)];
  const drafted = past.findLast(({ hadDraft }) => hadDraft);
  const missed = past.slice(past.indexOf(drafted) + 1);
  const sentences = [
    drafted && `${capitalised(reasonFor(drafted))} in ${noun} ${drafted.turn}, so what you had set was played.`,
    drafted && leftOut.faults.length > 0 && `Left out: ${leftOut.faults.join(" ")}`,
    missed.length > 0 && `You missed ${counted(missed.length, noun)} because ${[...new Set(missed.map(reasonFor))].join(" or ")}, so a bot played for you.`,
    past.length > 0 && leftOut.line && "Your line was not sent.",
    wasCorrected && !missed.length && "The rules cut or dropped a part of your last move.",
    open && `This ${noun} is locked: ${reasonFor(open)}, so ${open.hadDraft ? "what you had set stands" : "a bot has moved"}. You play again from the next.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
