/** A controller's controls: pick a junction on the map, give it an order, and use the radio. */

import { board } from "games/signals/board.js";
import { JUNCTIONS, LANE, planOf } from "games/signals/city.js";
import { choice, facts, field, slider, smallButton, textBox } from "live/widgets.js";
import { h, svg } from "viewer/dom.js";
import { capitalised, counted, sum, whole } from "viewer/numbers.js";

const VERBS = {
  auto: "serves the longest queues, tick by tick",
  hold: "keeps the lights as they are",
  phase: "switches to a phase, and stays there",
  wave: "waits some ticks, then switches",
};
const [AHEAD, LEFT] = ["M8 4v16m-3.5-3.5L8 20l3.5-3.5M16 20V4m-3.5 3.5L16 4l3.5 3.5", "M9 2v4a3 3 0 0 0 3 3h9m-3-3 3 3-3 3M15 22v-4a3 3 0 0 0-3-3H3m3 3-3-3 3-3"];
const PHASES = {
  NSG: { words: "N–S", sides: "NS", arrows: AHEAD },
  NSL: { words: "N–S left", sides: "NS", arrows: LEFT },
  EWG: { words: "E–W", sides: "EW", arrows: AHEAD },
  EWL: { words: "E–W left", sides: "EW", arrows: LEFT },
};
const SIDES = { N: "north", E: "east", S: "south", W: "west" };

const takesPhase = ({ verb }) => verb === "phase" || verb === "wave";

/** @type {import("live/types.js").Controls} */
export const controls = {
  commit: "Run the lights",
  advice: ({ constants }) =>
    `All four of you win if ${constants.parThroughput} cars get out. Click one of your junctions and give it an order, which stands until ` +
    "you change it. Every switch shuts the junction for a moment, and only the first car of a queue can go.",
  draft: ({ view }, last) => ({ selected: last?.selected ?? 0, orders: view.your_signals.map(standingOrder), say: "" }),
  form,
  reply: ({ view, draft: { orders, say } }) => ({
    orders: orders.filter((order, own) => asText(order) !== view.your_signals[own].order),
    say,
  }),
  pick({ draft }, { at }) {
    const own = draft.orders.findIndex((order) => order.at === at);
    if (own >= 0) draft.selected = own;
    return own >= 0;
  },
  preview: ({ draft }, scene) => ({ ...scene, selected: JUNCTIONS.findIndex(({ name }) => name === draft.orders[draft.selected].at) }),
  mark(pen, { selected, cells }) {
    if (selected === undefined) return;
    const [x, y] = planOf(cells, pen.compact).centres[selected];
    const reach = 1.25 * LANE;
    pen.box(x - reach, y - reach, 2 * reach, 2 * reach, 7, { stroke: "white", width: 3.5 });
  },
  publicScene: (view) => board.fromView({ ...view, your_signals: [] }),
  ending: ({ throughput, parThroughput: par, endRule }) => ({
    title: throughput >= par ? "Par reached: all four win" : `Par missed by ${counted(par - throughput, "car")}`,
    text: `${endRule === "gridlock" ? "Nothing could move any more. " : ""}${counted(throughput, "car")} got out. Each is worth a million to every seat, and waiting costs a little.`,
  }),
  history: ({ your_signals: signals, network_status: status }) => [
    ["Cars out", whole(status.throughput)],
    ["Your queues", whole(sum(signals.flatMap(({ approaches }) => approaches.map(({ queue }) => queue))))],
    ...signals.map(standingOrder).map((order) => [order.at, `${orderInWords(order)}${order.delay ? ` +${order.delay}` : ""}`]),
  ],
  talk: ({ radio }) => radio.map(({ from, text }) => ({ alias: from, text })),
};

function standingOrder({ at, order, current_phase: present }) {
  const [verb, phase = present, delay = 0] = order.split(" ");
  return { at, verb, phase, delay: Number(delay) };
}

const asText = (order) => [order.verb, takesPhase(order) && order.phase, order.verb === "wave" && `+${order.delay}`].filter(Boolean).join(" ");

const orderInWords = (order) => (takesPhase(order) ? PHASES[order.phase].words : order.verb);

function form({ view, draft, constants }) {
  const [order, signal] = [draft.orders[draft.selected], view.your_signals[draft.selected]];
  const tabs = draft.orders.map((each, value) => ({
    value,
    name: each.at,
    label: [each.at, h("small", {}, orderInWords(each))],
  }));
  const verbs = Object.keys(VERBS).map((value) => ({ value, label: capitalised(value) }));
  const phases = Object.keys(PHASES).map((value) => ({ value, name: value, label: phaseLabel(value, signal) }));
  const orderPhase = () => takesPhase(order) || (order.verb = "phase");
  const copyToAll = () => draft.orders.forEach((each) => Object.assign(each, order, { at: each.at }));
  return [
    field("Junction", lightsOf(signal), choice("Junction", draft, "selected", tabs)),
    facts(signal.approaches.map(queueFact)),
    field(`Order for ${order.at}`, VERBS[order.verb], choice("Order", order, "verb", verbs)),
    field("Phase", "with the queues that it would serve", choice("Phase", takesPhase(order) ? order : phaseless(order), "phase", phases, orderPhase)),
    order.verb === "wave" && slider("Delay", order, "delay", { low: 0, high: constants.longestDelay, hint: "Ticks to wait, so that the lights turn as the cars arrive." }),
    smallButton("Same order for all four", copyToAll),
    field("Radio", "to all controllers and spectators", textBox("Radio", draft, "say", { longest: constants.longestSay })),
  ];
}

/** Shows no phase as chosen, yet takes a choice: clicking a phase is the quick way to order it. */
const phaseless = (order) => ({
  get phase() {
    return null;
  },
  set phase(phase) {
    order.phase = phase;
  },
});

function lightsOf({ phase, ticks_in_phase: ticks, last_order_result: result }) {
  const overridden = result === "overridden" ? " · a long wait overrode you" : "";
  return phase in PHASES ? `${PHASES[phase].words} green for ${counted(ticks, "tick")}${overridden}` : `all red, switching${overridden}`;
}

const queueFact = ({ from, queue, stop_line: movement, link_full: isFull }) => [
  `From ${SIDES[from]}`,
  [`${queue} `, h("small.hint", {}, { through: "ahead", left: "left", right: "right" }[movement])],
  isFull ? "red" : "ink",
];

function phaseLabel(name, { approaches }) {
  const { words, sides, arrows } = PHASES[name];
  const served = approaches.filter(({ from, stop_line: movement }) => sides.includes(from) && movement && (movement === "left") === (arrows === LEFT));
  const picture = svg("svg", { class: "icon", viewBox: "0 0 24 24" }, svg("path", { d: arrows, transform: sides === "EW" ? "rotate(90 12 12)" : null }));
  return [picture, words, h("small", {}, counted(sum(served.map(({ queue }) => queue)), "car"))];
}
