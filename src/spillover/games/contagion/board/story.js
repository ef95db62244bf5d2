/** A Contagion replay, week by week. Its snapshots are the game's whole state. */

import { board } from "games/contagion/board.js";
import { dealLanes, dealMoments, recordColumns } from "games/contagion/deal_story.js";
import { comingWeeks, termsOf } from "games/contagion/deal_words.js";
import { dealsInState, isNew } from "games/contagion/deals.js";
import { COLOURS, GATES, HOSPITAL_CAPACITY, HOSPITALS, NAMES, neighbour, USUAL_LEAK } from "games/contagion/map.js";
import { winnerLine } from "viewer/ending.js";
import { counted, range, sum, whole } from "viewer/numbers.js";
import { scoreChart } from "viewer/plain.js";

const OVERLOADED = HOSPITALS.indexOf("overloaded");
const REPORTED = ["confirmed", "dead", "gdp", "lockdown", "testing"];

/** @type {import("viewer/types.js").Story} */
export const story = {
  ticksPerSecond: 0.6,
  turnName: "Week",
  scene,
  conceal,
  decision,
  replyInWords,
  moments,
  lanes,
  charts,
  ending,
};

function scene(timeline, week) {
  const state = timeline.snapshot(week);
  const positions = [...state.position];
  const { reports } = state;
  const regions = NAMES.map((_, position) => ({
    ...Object.fromEntries(REPORTED.map((key) => [key, reports[key][position]])),
    gates: ofRegion(reports.gates, position),
    aid: aidOf(state, position),
    say: timeline.decisions(week)[positions.indexOf(position)]?.say ?? "",
    hospital: state.accounts.hospital[position],
    infected: state.infected[position],
    imported: ofRegion(state.imported, position),
  }));
  const strain = week >= state.strainWeek;
  return {
    week,
    weeks: state.weeks,
    strain,
    strainAnnounced: strain && state.announceStrain !== 0,
    regions,
    positions,
    leak: state.leak === USUAL_LEAK ? undefined : state.leak,
    ...(state.deals && dealsInState(state)),
  };
}

const hasDeals = (timeline) => timeline.snapshot(0).deals !== 0;
const scenesOf = (timeline) => timeline.series((_, week) => scene(timeline, week));

const ofRegion = (rows, position) => rows.map((row) => row[position]);

const aidOf = ({ aidTo, aidAmount }, position) =>
  ofRegion(aidAmount, position)
    .map((amount, index) => ({ to: aidTo[index][position], amount }))
    .filter((aid) => aid.amount);

function conceal({ strainAnnounced, regions, positions, ...known }, seat) {
  const own = positions[seat];
  const reports = regions.map(({ infected, imported, hospital, ...report }, position) =>
    position === own ? { ...report, hospital } : report,
  );
  return { ...known, strain: strainAnnounced, regions: reports, own };
}

function decision(timeline, week, seat) {
  const [before, after] = [timeline.snapshot(week - 1), timeline.snapshot(week)];
  const position = after.position[seat];
  const [lockdown, testing] = ofRegion([after.reports.lockdown, after.reports.testing], position);
  const gates = ofRegion(after.reports.gates, position);
  const moved = range(3).filter((slot) => gates[slot] !== before.reports.gates[slot][position]);
  const roads = GATES.flatMap((name, gate) => {
    const names = moved.filter((slot) => gates[slot] === gate).map((slot) => NAMES[neighbour(position, slot)]);
    return names.length
      ? `${gate ? name : "opened"} ${names.length === 3 ? "all roads" : `the way to ${names.join(" and ")}`}`
      : [];
  });
  const aid = aidOf(after, position).map(({ to, amount }) => `sent ${amount} to ${NAMES[to]}`);
  const promises = dealsInState(after)
    .deals.filter((deal) => deal.from === position && isNew(deal, week))
    .map((deal) =>
      deal.kind === "pledge"
        ? `pledged ${termsOf(deal)} for ${comingWeeks(deal.lastWeek - week + 1)}`
        : `offered ${NAMES[deal.to]} ${deal.amount} for ${termsOf(deal)}`,
    );
  return [[`lockdown ${lockdown}`, `testing ${testing}`, ...roads, ...aid].join(", "), ...promises].join("; ");
}

function replyInWords({ lockdown, testing, borders, aid, pledge, offers = [] }) {
  return Object.fromEntries([
    ["Lockdown", `${lockdown}`],
    ["Testing", `${testing}`],
    ...Object.entries(borders).map(([to, gate]) => [`Gate to ${to}`, GATES[gate]]),
    ...(aid.length ? [["Aid", aid.map(({ to, amount }) => `${amount} to ${to}`).join(", ")]] : []),
    ...(pledge ? [["Pledge", `${termsOf(pledge)} for ${counted(pledge.weeks, "week")}`]] : []),
    ...offers.map((offer) => [`Offer to ${offer.to}`, `${offer.amount} for ${termsOf(offer)}`]),
  ]);
}

function moments(timeline) {
  const { outbreak, outbreakWeek, strainWeek } = timeline.snapshot(0);
  const overloads = timeline.series((state, week) =>
    NAMES.flatMap((name, position) => {
      const [was, is] = [timeline.snapshot(Math.max(0, week - 1)), state].map(
        ({ accounts }) => accounts.hospital[position] >= OVERLOADED,
      );
      if (was === is) return [];
      return {
        tick: week,
        text: `${name}'s hospitals ${is ? "overflow" : "cope again"}`,
        colour: is ? "red" : "green",
      };
    }),
  );
  const turningPoints = [
    { tick: outbreakWeek, text: `The outbreak starts in ${NAMES[outbreak]}`, colour: "red" },
    { tick: strainWeek, text: "A new strain arrives, and spreads faster", colour: "amber" },
  ];
  const deals = hasDeals(timeline) ? dealMoments(scenesOf(timeline)) : [];
  return [...deals, ...turningPoints.filter(({ tick }) => tick <= timeline.lastTick), ...overloads.flat()];
}

function lanes(timeline) {
  return hasDeals(timeline) ? dealLanes(scenesOf(timeline)) : [];
}

function charts(timeline) {
  const lines = COLOURS.flatMap((colour, position) => [
    { colour, values: timeline.series(({ infected }) => infected[position]) },
    { colour, values: timeline.series(({ reports }) => reports.confirmed[position]), dotted: true },
  ]);
  const mark = { label: "hospital capacity", value: HOSPITAL_CAPACITY };
  return [
    { title: "Infected, and reported (dotted)", lines, mark, logarithmic: true },
    scoreChart(timeline, board.seats(scene(timeline, 0))),
  ];
}

function ending(timeline) {
  const last = scene(timeline, timeline.lastTick);
  const { regions, positions, week } = last;
  const bySeat = (key) => positions.map((position) => regions[position][key]);
  return {
    title: winnerLine(
      positions.map((position) => NAMES[position]),
      timeline.scores(timeline.lastTick),
    ),
    text: `${whole(sum(bySeat("dead")))} people died in ${counted(week, "week")}. A score is the ledger, less 2 for each death.`,
    columns: [
      ...(hasDeals(timeline) ? recordColumns(last) : []),
      { label: "Ledger", values: bySeat("gdp") },
      { label: "Dead", values: bySeat("dead") },
    ],
  };
}
