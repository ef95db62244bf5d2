/** A governor's controls: two dials, three gates that are also on the map, aid, deals and talk. */

import { DEALS_ADVICE, dealNews, duties, offers, pledge, promisesIn, records, remarksOn } from "controls/deal_controls.js";
import { aidBudget, objection, runningTotal, totalOf } from "controls/draft.js";
import { GATES, layoutFor, NAMES, roadFrom } from "games/contagion/map.js";
import { choice, facts, field, menu, numberBox, smallButton, textBox } from "live/widgets.js";
import { h } from "viewer/dom.js";
import { capitalised, counted, range, sum, whole } from "viewer/numbers.js";

const HOSPITAL_COLOURS = { normal: "green", strained: "amber" };
const USUAL_AID = 50;

const percent = (share) => `${Math.round(100 * share)}%`;
const levels = (table) => range(table.length).map((value) => ({ value, label: `${value}` }));

/** @type {import("live/types.js").Controls} */
export const controls = {
  commit: "End the week",
  advice: ({ constants }) => [basics(constants), neighbours(constants), ...(constants.deals ? DEALS_ADVICE : [])],
  draft: ({ view: { own } }) => ({ lockdown: own.lockdown, testing: own.testing, gates: own.gates.map(({ gate }) => gate), aid: [], pledge: null, offers: [], say: "" }),
  form(turn) {
    const dials = [lockdown(turn), testing(turn), gates(turn), aid(turn)];
    if (!turn.view.deals) return [standing(turn), dials, talk(turn)];
    return [standing(turn), duties(turn), dials, pledge(turn), offers(turn), talk(turn), records(turn)];
  },
  objection,
  reply(turn) {
    const { lockdown, testing, gates, aid, say } = turn.draft;
    const borders = Object.fromEntries(turn.view.own.gates.map(({ to }, slot) => [to, gates[slot]]));
    return { lockdown, testing, borders, aid, ...(turn.view.deals && promisesIn(turn)), say };
  },

  /** Either end of one of the seat's roads moves its own gate on. */
  pick({ view, draft }, { kind, position, to }) {
    const far = position === view.pos ? to : to === view.pos && position;
    const slot = view.own.gates.findIndex(({ pos }) => pos === far);
    if (kind !== "gate" || slot < 0) return false;
    draft.gates[slot] = (draft.gates[slot] + 1) % GATES.length;
    return true;
  },
  preview: ({ draft: { lockdown, testing, gates } }, scene) => ({
    ...scene,
    regions: scene.regions.with(scene.own, { ...scene.regions[scene.own], lockdown, testing, gates: [...gates], lastWeek: scene.regions[scene.own] }),
    isDraft: true,
  }),
  mark(pen, { isDraft, own }) {
    for (const slot of isDraft ? range(3) : []) {
      const { gate } = roadFrom(layoutFor(pen.compact), own, slot);
      pen.circle(...gate, pen.compact ? 17 : 25, { stroke: "ink", width: 1.3, alpha: 0.45 });
    }
  },
  ending: (results, { deathPenalty, deals }) => ({
    text: `${whole(results.totalDeaths)} people died in ${counted(results.weeks, "week")}. A score is the ledger, less ${deathPenalty} for each death.`,
    remarks: deals && remarksOn(results),
  }),
  news: (scene) => [...dealNews(scene), ...aidNews(scene)],
  history: ({ own }) => [
    ["Lockdown", `${own.lockdown}`],
    ["Testing", `${own.testing}`],
    ["New cases", whole(own.confirmedNew)],
    ["Deaths", whole(own.deathsWeek)],
    ["Income", whole(own.grossGdp)],
    ["Costs", whole(own.spendWeek)],
    ["Aid in", whole(own.aidIn)],
    ["Aid out", whole(own.aidOut)],
    ["Score", whole(own.score)],
    ...own.gates.map(({ to, gate }) => [`Gate to ${to}`, GATES[gate]]),
  ],
  talk: ({ heard }) => heard.map(({ region, say }) => ({ alias: region, text: say })),
};

const basics = ({ deathPenalty, fog, ...constants }) =>
  `Your score is your ledger, less ${deathPenalty} for each death. A lockdown slows the disease and your income alike. ` +
  "You see only the cases that testing finds, so the real number is higher. " +
  (fog ? "In this fog, the share that it finds changes every week. " : "") +
  strain(constants);

/** Only the span of weeks, which is public. The rules count them from 0, and the page from 1. */
function strain({ weeks, strainWeeks: [first, last], strainMultiplier, announceVariant }) {
  if (weeks <= first) return "";
  const when = `In a week from ${first + 1} to ${last + 1}, a new strain ${weeks > last ? "comes" : "may come"}`;
  return `${when} that spreads ${percent(strainMultiplier - 1)} faster. ${announceVariant ? "You will be" : "Nobody is"} told when.`;
}

const neighbours = ({ weeklyAid, talk }) =>
  "Your neighbours' cases come in by road: click a ringed gate on the map to tighten it. " +
  `You can also send any region aid, up to ${weeklyAid} a week from your ledger` +
  (talk ? ", and say a line that all governors read next week." : ".");

const standing = ({ view: { own } }) =>
  facts([
    ["Score", whole(own.score)],
    ["Reported", whole(own.confirmed)],
    ["New", whole(own.confirmedNew)],
    ["Dead", whole(own.deaths)],
    ["Hospitals", own.hospital, HOSPITAL_COLOURS[own.hospital] ?? "red"],
  ]);

function lockdown({ draft, constants: { transmission, lockdownOutput } }) {
  const effect = `spread ${percent(transmission[draft.lockdown] / transmission[0])} · income ${percent(lockdownOutput[draft.lockdown])}`;
  return field("Lockdown", effect, choice("Lockdown", draft, "lockdown", levels(transmission)));
}

function testing({ draft, constants: { detection, fog, testingFactor, testingCost } }) {
  const level = draft.testing;
  const [least, most] = (fog?.detection[level] ?? [detection[level], detection[level]]).map(percent);
  const effect = `finds ${least === most ? most : `${parseInt(least)}–${most}`} · spread ${percent(testingFactor[level])} · costs ${testingCost[level]}`;
  return field("Testing", effect, choice("Testing", draft, "testing", levels(detection)));
}

function gates({ view, draft, constants }) {
  const options = GATES.map((name, value) => ({ value, label: capitalised(name) }));
  const road = ({ to, pos }, slot) => {
    const { confirmed } = view.others.find((other) => other.pos === pos);
    return h(".row", {}, h("span", {}, to, h("small", {}, `${whole(confirmed)} reported`)), choice(`Gate to ${to}`, draft.gates, slot, options));
  };
  const [own, theirs] = [constants.ownGateCost, constants.farGateCost].map((costs) => sum(draft.gates.map((gate) => costs[gate])));
  const [, screened, closed] = constants.passage.map(percent);
  const leak = "leak" in view && h("p.hint", {}, `${screened} of the traffic passes a screened gate, and ${closed} a closed one.`);
  return field("Gates", `cost you ${own} · your neighbours ${theirs}`, view.own.gates.map(road), leak);
}

function aid(turn) {
  const { view, draft, constants } = turn;
  const budget = aidBudget(turn);
  const others = NAMES.filter((name) => name !== view.region);
  const row = (transfer, index) =>
    h(
      ".row",
      {},
      menu(`Aid ${index + 1} to`, transfer, "to", others),
      numberBox(`Aid ${index + 1} amount`, transfer, "amount", { low: 0, high: budget }),
      smallButton("Remove", () => draft.aid.splice(index, 1), `Remove aid ${index + 1}`),
    );
  const left = () => Math.max(0, budget - totalOf(draft.aid));
  const add = smallButton("Send aid", () => draft.aid.push({ to: others[0], amount: Math.min(USUAL_AID, left()) }));
  const hint = budget ? `up to ${budget} in all, from your ledger` : "once your ledger holds something";
  return field("Aid", hint, draft.aid.map(row), runningTotal(draft.aid, budget), budget > 0 && draft.aid.length < constants.transfers && add);
}

const talk = ({ draft, constants }) =>
  constants.talk && field("Say", "to all governors and spectators", textBox("Say", draft, "say", { longest: constants.longestSay }));

/** A governor is told of the aid that reached it, and a spectator of all aid. */
function aidNews({ regions, own }) {
  const transfers = regions.flatMap(({ aid }, from) => aid.map((transfer) => ({ from, ...transfer })));
  const inWords = ({ from, to, amount }) => `${NAMES[from]} sent ${to === own ? "you" : NAMES[to]} ${amount} in aid`;
  return transfers.filter(({ to }) => to === (own ?? to)).map((transfer) => ({ text: inWords(transfer), colour: "green" }));
}
