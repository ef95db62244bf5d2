/** Deals in words, for the feed, the tooltips and the play page alike. */

import { isBreach } from "games/contagion/deals.js";
import { NAMES } from "games/contagion/map.js";
import { sum } from "viewer/numbers.js";

/** A level of 0 asks for nothing, so it goes unsaid. */
export const termsOf = ({ lockdown, testing }) =>
  [lockdown && `lockdown ${lockdown}`, testing && `testing ${testing}`].filter(Boolean).join(" and ") || "any dials";

export const comingWeeks = (count) => (count === 1 ? "the coming week" : `the coming ${count} weeks`);

/** What follows the name of the region that gave its word. The scene shows the dials and aid that judged the deal. */
export function phraseOf(deal, { week, regions }) {
  const { kind, status, from, to, amount } = deal;
  const [terms, recipient, own] = [termsOf(deal), NAMES[to], regions[from]];
  switch (status) {
    case "open":
      if (kind === "pledge") return `pledges ${terms} for ${comingWeeks(deal.lastWeek - week + 1)}`;
      return `offers ${recipient} ${amount} for ${terms}`;
    case "kept":
      return `kept its pledge of ${terms}`;
    case "broken": {
      const { lockdown, testing } = own.lastWeek ?? own;
      return `broke its pledge of ${terms}: it ran lockdown ${lockdown} and testing ${testing}`;
    }
    case "lapsed":
      return `offered ${recipient} ${amount} in vain`;
    case "earned":
      return `now owes ${recipient} the ${amount} that it offered`;
    case "paid":
      return `paid ${recipient} the ${amount} that it owed`;
    case "defaulted": {
      const sent = sum(own.aid.filter((aid) => aid.to === to).map((aid) => aid.amount));
      return `${sent ? `paid ${recipient} only ${sent} of` : `did not pay ${recipient}`} the ${amount} that it owed`;
    }
  }
}

export const sentenceOf = (deal, scene) => `${NAMES[deal.from]} ${phraseOf(deal, scene)}`;

export const colourOf = (deal) => (isBreach(deal) ? "red" : deal.status === "paid" ? "green" : "muted");

/** The two halves of a track record, each such as "Pledges kept" and "3 of 5". */
export const TALLIES = [
  { label: "Pledges kept", read: ({ pledgesKept, pledgesBroken }) => tally(pledgesKept, pledgesBroken) },
  { label: "Debts paid", read: ({ offersPaid, offersDefaulted }) => tally(offersPaid, offersDefaulted) },
];

/** A whole track record as one tally. It is null until one of the region's promises has fallen due. */
export function wordKept({ pledgesKept, pledgesBroken, offersPaid, offersDefaulted }, label = "Promises: ") {
  const [kept, broken] = [pledgesKept + offersPaid, pledgesBroken + offersDefaulted];
  const { text, colour } = tally(kept, broken);
  return kept + broken ? { text: `${label}${text} kept`, colour } : null;
}

function tally(kept, broken) {
  if (!kept && !broken) return { text: "–", colour: "muted" };
  return { text: `${kept} of ${kept + broken}`, colour: broken ? "red" : "green" };
}
