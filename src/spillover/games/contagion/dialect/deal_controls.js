/** A governor's deals: what falls due this week, a new pledge and offers, and everyone's record. */

import { aidBudget, ownPledge, pledgeIn, runningTotal, totalOf, weeksAfterThis, whyNoOffers, whyNoPledge } from "controls/draft.js";
import { board } from "games/contagion/board.js";
import { colourOf, phraseOf, sentenceOf, TALLIES, termsOf, wordKept } from "games/contagion/deal_words.js";
import { isBreach, isNew, meets } from "games/contagion/deals.js";
import { MAX_LOCKDOWN, MAX_TESTING, NAMES } from "games/contagion/map.js";
import { choice, field, following, menu, numberBox, smallButton } from "live/widgets.js";
import { h, tinted } from "viewer/dom.js";
import { capitalised, clamp, range } from "viewer/numbers.js";

const USUAL_OFFER = 50;

export const DEALS_ADVICE = [
  "You can also make deals. A pledge says that you will hold your dials at least so high, from next week on. " +
    "An offer promises a region aid if it holds its dials at least so high next week, and is due the week after.",
  "Deals bind nobody: nothing is set or paid for you, and there is no fine. But everyone sees who kept their word. " +
    "Built-in bots read deals and dials, not what you say.",
];

export const promisesIn = (turn) => ({ pledge: pledgeIn(turn), offers: turn.draft.offers });

/** The seat's own pledge and debts, and the offers that it can earn, each with how the draft stands to it. */
export function duties(turn) {
  const { deals, region } = turn.view;
  const running = ownPledge(turn);
  const rows = () => [
    ...(running ? [pledgeDuty(turn, running)] : []),
    ...deals.due.filter((debt) => debt.region === region).map((debt) => debtDuty(turn, debt)),
    ...deals.offers.filter(({ to }) => to === region).map((offer) => offerToEarn(turn, offer)),
    ...deals.due.filter(({ to }) => to === region).map((debt) => duty(`${debt.region} owes you ${debt.amount}.`, "It is due this week.", "muted")),
  ];
  return rows().length > 0 && field("This week", null, following(rows));
}

const duty = (text, verdict, colour, button) => h(".row.duty", tinted(colour), h("span", {}, text, h("small", {}, verdict)), button);

const raiseTo = (draft, { lockdown, testing }) => () =>
  Object.assign(draft, { lockdown: Math.max(draft.lockdown, lockdown), testing: Math.max(draft.testing, testing) });

function pledgeDuty({ view, draft }, pledge) {
  const more = pledge.lastWeek - view.week;
  const text = `You pledged ${termsOf(pledge)}${more ? `, this week and ${more} more` : ""}.`;
  if (meets(draft, pledge)) return duty(text, "Your dials keep it.", "green");
  return duty(text, "Your dials would break it.", "red", smallButton("Keep it", raiseTo(draft, pledge), "Keep it: your pledge"));
}

function debtDuty(turn, { to, amount }) {
  const { draft } = turn;
  const text = `You owe ${to} ${amount}.`;
  if (amount > aidBudget(turn)) return duty(text, `You will default: your ledger can pay only ${aidBudget(turn)}.`, "red");
  if (totalOf(draft.aid.filter((aid) => aid.to === to)) >= amount) return duty(text, "Your aid pays it.", "green");
  const pay = () => (draft.aid = [...draft.aid.filter((aid) => aid.to !== to), { to, amount }]);
  return duty(text, "You would default.", "red", smallButton(`Pay ${amount}`, pay, `Pay ${amount} to ${to}`));
}

function offerToEarn({ view, draft }, offer) {
  const kept = wordKept(view.deals.records.find(({ region }) => region === offer.region), "Its promises: ");
  const text = `${offer.region} offers you ${offer.amount} for ${termsOf(offer)}.${kept ? ` ${kept.text}.` : ""}`;
  if (meets(draft, offer)) return duty(text, "Your dials earn it.", "green");
  return duty(text, "Your dials pass it up.", "muted", smallButton("Earn it", raiseTo(draft, offer), `Earn it: ${offer.region}'s offer`));
}

function termsControls(name, terms) {
  const dial = (key, highest) => {
    const levels = range(highest + 1).map((value) => ({ value, label: `${value}` }));
    return h(".row", {}, h("span", {}, capitalised(key)), choice(`${name} ${key}`, terms, key, levels));
  };
  return [dial("lockdown", MAX_LOCKDOWN), dial("testing", MAX_TESTING)];
}

export function pledge(turn) {
  const { draft } = turn;
  if (whyNoPledge(turn)) return field("Pledge", whyNoPledge(turn));
  const hint = "your least dials, from next week";
  const start = () => (draft.pledge = { lockdown: draft.lockdown || 1, testing: draft.testing, weeks: 1 });
  if (!draft.pledge) return field("Pledge", hint, smallButton("Make a pledge", start));
  const weeks = menu("Pledge weeks", draft.pledge, "weeks", range(weeksAfterThis(turn)).map((index) => index + 1));
  const remove = smallButton("Remove", () => (draft.pledge = null), "Remove pledge");
  return field("Pledge", hint, h(".item", {}, h(".row.labelled", {}, h("span", {}, "Weeks"), weeks, remove), termsControls("Pledge", draft.pledge)));
}

export function offers(turn) {
  const { view, draft, constants } = turn;
  if (whyNoOffers(turn)) return field("Offers", whyNoOffers(turn));
  const free = view.others.filter(({ region }) => !draft.offers.some(({ to }) => to === region));
  const item = (offer, index) => {
    const name = `Offer ${index + 1}`;
    const recipients = NAMES.filter((to) => to === offer.to || free.some(({ region }) => region === to));
    const amount = numberBox(`${name} amount`, offer, "amount", { low: 1, high: constants.weeklyAid });
    const remove = smallButton("Remove", () => draft.offers.splice(index, 1), `Remove offer ${index + 1}`);
    return h(".item", {}, h(".row", {}, menu(`${name} to`, offer, "to", recipients), amount, remove), termsControls(name, offer));
  };
  function add() {
    const { region, lockdown, testing } = free.find(({ pos }) => view.own.gates.some((road) => road.pos === pos));
    const amount = clamp(constants.weeklyAid - totalOf(draft.offers), 1, USUAL_OFFER);
    draft.offers.push({ to: region, amount, lockdown: Math.min(lockdown + 1, MAX_LOCKDOWN), testing });
  }
  const hasRoom = draft.offers.length < constants.deals.offers;
  const hint = `aid for their dials next week, up to ${constants.weeklyAid} in all`;
  return field("Offers", hint, draft.offers.map(item), runningTotal(draft.offers, constants.weeklyAid), hasRoom && smallButton("Make an offer", add));
}

/** Each region's record, and under it the promises that it has open. */
export function records({ view }) {
  const scene = board.fromView(view);
  const rows = NAMES.map((name, position) => {
    const tallies = TALLIES.map(({ read }) => read(scene.records[position]));
    const open = scene.deals.filter(({ from, status }) => from === position && ["open", "earned"].includes(status));
    return [
      h("tr", {}, h("th", { scope: "row" }, position === view.pos ? `${name} (you)` : name), tallies.map(({ text, colour }) => h("td", tinted(colour), text))),
      open.map((deal) => h("tr", {}, h("td", { colspan: 3 }, phraseOf(deal, scene)))),
    ];
  });
  const headings = h("tr", {}, h("th", {}, "Region"), TALLIES.map(({ label }) => h("th", {}, label)));
  return field("Who keeps their word", null, h("table.records", {}, h("thead", {}, headings), h("tbody", {}, rows)));
}

/** Breaches first, then payments, debts and new promises. */
export function dealNews(scene) {
  const kinds = [isBreach, ({ status }) => status === "paid", ({ status }) => status === "earned", (deal) => isNew(deal, scene.week)];
  return kinds.flatMap((isOfKind) => scene.deals?.filter(isOfKind) ?? []).map((deal) => ({ text: sentenceOf(deal, scene), colour: colourOf(deal) }));
}

export function remarksOn({ regions, pledgesKept, pledgesBroken, offersPaid, offersDefaulted }) {
  const counts = Object.entries({ pledgesKept, pledgesBroken, offersPaid, offersDefaulted });
  const recordOf = (seat) => Object.fromEntries(counts.map(([key, bySeat]) => [key, bySeat[seat]]));
  return Object.fromEntries(regions.map((region, seat) => [region, wordKept(recordOf(seat))]));
}
