/**
 * Pledges and offers as a scene holds them, from a view or from the state.
 *
 * @typedef {object} Deal  One that stands as the scene's week begins, or that ended in the week before.
 * @property {"pledge" | "offer"} kind
 * @property {"open" | "kept" | "broken" | "lapsed" | "earned" | "paid" | "defaulted"} status
 * @property {number} from  The position of the region that gave its word.
 * @property {number} lockdown
 * @property {number} testing
 * @property {number} [firstWeek]  Of a pledge.
 * @property {number} [lastWeek]
 * @property {number} [to]  Of an offer: the position that can earn it.
 * @property {number} [amount]
 *
 * @typedef {{pledgesKept: number, pledgesBroken: number, offersPaid: number, offersDefaulted: number}} TrackRecord
 */

import { NAMES } from "games/contagion/map.js";

const STATUSES = ["none", "open", "kept", "broken", "lapsed", "earned", "paid", "defaulted"];

export const isBreach = ({ status }) => status === "broken" || status === "defaulted";
export const meets = (dials, { lockdown, testing }) => dials.lockdown >= lockdown && dials.testing >= testing;
export const openPledge = (deals, position) =>
  deals.find(({ kind, status, from }) => kind === "pledge" && status === "open" && from === position);

/** Whether it was made in the week that led to `week`. */
export const isNew = ({ kind, status, firstWeek }, week) =>
  status === "open" && (kind === "offer" || firstWeek === week);

/** @returns {{deals: Deal[], records: TrackRecord[]}} */
export function dealsInView({ pledges, offers, due, closed, records }) {
  const rows = [
    ...pledges.map((row) => ({ ...row, kind: "pledge", status: "open" })),
    ...offers.map((row) => ({ ...row, kind: "offer", status: "open" })),
    ...due.map((row) => ({ ...row, kind: "offer", status: "earned" })),
    ...closed,
  ];
  const deals = rows.map((row) =>
    dealOf(row.kind, row.status, NAMES.indexOf(row.region), { ...row, to: NAMES.indexOf(row.to) }),
  );
  return { deals: inOrder(deals), records: records.map(recordOf) };
}

/** @returns {{deals: Deal[], records: TrackRecord[]}} */
export function dealsInState({ dealings }) {
  const deals = dealings.flatMap(({ pledge, endedPledge, offers, answeredOffers, settledOffers }, from) => {
    const read = (kind, slots) =>
      slots.filter(({ status }) => status).map((terms) => dealOf(kind, STATUSES[terms.status], from, terms));
    return [
      ...read("pledge", [pledge, endedPledge]),
      ...read("offer", [...offers, ...answeredOffers, ...settledOffers]),
    ];
  });
  return { deals: inOrder(deals), records: dealings.map(({ record }) => recordOf(record)) };
}

function dealOf(kind, status, from, { lockdown, testing, firstWeek, lastWeek, to, amount }) {
  return { kind, status, from, lockdown, testing, ...(kind === "pledge" ? { firstWeek, lastWeek } : { to, amount }) };
}

function recordOf({ pledgesKept, pledgesBroken, offersPaid, offersDefaulted }) {
  return { pledgesKept, pledgesBroken, offersPaid, offersDefaulted };
}

const inOrder = (deals) =>
  deals.toSorted((a, b) => a.from - b.from || STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
