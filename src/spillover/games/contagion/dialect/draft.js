/** What the rules allow a governor's draft this week, so that none of it is cut or dropped unawares. */

import { meets } from "games/contagion/deals.js";
import { following } from "live/widgets.js";
import { h } from "viewer/dom.js";
import { clamp, sum } from "viewer/numbers.js";

export const totalOf = (rows) => sum(rows.map(({ amount }) => amount));
export const aidBudget = ({ view, constants }) => clamp(view.own.gdp, 0, constants.weeklyAid);
export const weeksAfterThis = ({ view }) => view.weeks - view.week - 1;
export const ownPledge = ({ view }) => view.deals.pledges.find(({ region }) => region === view.region);

export const runningTotal = (rows, most) =>
  rows.length > 0 && following(() => h(totalOf(rows) > most ? "p.total.over" : "p.total", {}, `Total: ${totalOf(rows)} of ${most}`));

export function whyNoPledge(turn) {
  const running = ownPledge(turn);
  if (!weeksAfterThis(turn)) return "no week is left to pledge for";
  if (running?.lastWeek > turn.view.week && meets(turn.draft, running)) return "yours already covers next week";
}

export function whyNoOffers(turn) {
  if (weeksAfterThis(turn) < turn.constants.deals.weeksToPay) return "too late to be earned and paid";
}

/** A pledge stays in the draft while the dials leave no room for it, but is neither shown nor sent. */
export const pledgeIn = (turn) => (turn.draft.pledge && !whyNoPledge(turn) ? turn.draft.pledge : null);

export function objection(turn) {
  const { draft, constants } = turn;
  const [budget, pledge] = [aidBudget(turn), pledgeIn(turn)];
  const areWhole = (rows, least) => rows.every(({ amount }) => Number.isInteger(amount) && amount >= least);
  if (!areWhole(draft.aid, 0)) return "Aid must be a whole number, 0 or more.";
  if (totalOf(draft.aid) > budget) return `Your aid comes to ${totalOf(draft.aid)}, but you can send only ${budget} this week.`;
  if (draft.aid.length > constants.transfers) return `Aid can go in ${constants.transfers} transfers at most: remove one.`;
  if (pledge && !pledge.lockdown && !pledge.testing) return "A pledge needs a lockdown or testing above 0.";
  if (!areWhole(draft.offers, 1)) return "An offer must be a whole number, 1 or more.";
  if (totalOf(draft.offers) > constants.weeklyAid)
    return `Your offers come to ${totalOf(draft.offers)}, but a week's aid can pay only ${constants.weeklyAid}.`;
}
