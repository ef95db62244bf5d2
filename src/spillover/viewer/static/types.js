/**
 * What a game's `board.js` and `story.js` export. This file holds types only.
 *
 * @typedef {object} Scene  One moment of a game as plain data, in a shape of the game's own. What a seat cannot see
 *   may be missing from it, and the board then draws what is left.
 *
 * @typedef {"blue" | "amber" | "green" | "pink" | "sky" | "umber" | "red" | "ink" | "muted"} Colour  See theme.css.
 * @typedef {import("viewer/pen.js").Pen} Pen
 * @typedef {import("viewer/replay/timeline.js").Timeline} Timeline
 *
 * @typedef {object} Board  Draws scenes, wherever they come from. It keeps nothing between calls.
 * @property {string} about  What the game is about, in a sentence or two.
 * @property {(view: object) => Scene} fromView  The scene that a seat's JSON view shows.
 * @property {(scene: Scene, compact: boolean) => [number, number]} extent  Width and height, in the board's own units.
 *   `compact` is true on a screen as narrow as a phone's.
 * @property {(pen: Pen, scene: Scene, previous: Scene, progress: number) => void} draw  The board on its way from
 *   `previous` (progress 0) to `scene` (progress 1). At rest both are the same scene, or progress is 1.
 * @property {(scene: Scene, x: number, y: number, compact: boolean) => Hit | null} hit  What lies at a point.
 * @property {LegendEntry[]} legend
 * @property {(scene: Scene) => {now: string, of: string}} clock  Such as "Week 3" and "of 20".
 * @property {(scene: Scene) => Figure[]} figures  The few numbers that say how the game stands.
 * @property {(scene: Scene) => Seat[]} seats  By seat. Where a scene hides who sits where, in the board's own order.
 *
 * @typedef {object} LegendEntry
 * @property {string | ((scene: Scene) => string | undefined)} label  With none, this game's legend goes without it.
 * @property {(pen: Pen, scene: Scene) => void} paint  Within 10 units of the origin.
 * @property {boolean} [hidden]  It explains something that no seat's view shows.
 *
 * @typedef {object} Hit
 * @property {string} kind  Such as "region", "gate" or "junction". Any further keys say which one.
 * @property {string} title
 * @property {[string, string][]} rows  Its numbers, each with a label.
 * @property {string[]} [notes]  Sentences to follow them.
 * @property {{x: number, y: number, radius: number}} [ring]  Where to mark it.
 *
 * @typedef {{label: string, value: string, colour?: Colour, share?: number}} Figure  `share` draws a bar, 0 to 1.
 * @typedef {{label: string, value: number, low: number, high: number}} Dial
 * @typedef {{alias: string, colour: Colour, facts?: string, dials?: Dial[]}} Seat
 *
 * @typedef {object} Story  Reads a replay that has been played again.
 * @property {number} ticksPerSecond  At normal speed.
 * @property {string} turnName  Such as "Week".
 * @property {(timeline: Timeline, tick: number) => Scene} scene
 * @property {(scene: Scene, seat: number) => Scene} [conceal]  The scene less what that seat could not see.
 * @property {(timeline: Timeline, turn: number, seat: number) => string} decision  What the seat chose, in words.
 * @property {(reply: object, seat: number) => Record<string, string>} [replyInWords]  By label, for a review to set
 *   beside another. Default: the reply's own keys and values.
 * @property {(timeline: Timeline) => Moment[]} moments  What is worth a line in the feed.
 * @property {(timeline: Timeline) => Lane[]} [lanes]
 * @property {(timeline: Timeline) => Chart[]} charts
 * @property {(timeline: Timeline) => Ending} ending
 *
 * @typedef {{tick: number, text: string, colour: Colour}} Mark
 * @typedef {{label: string, marks: Mark[]}} Lane  A row under the scrubber, for a kind of event that comes often.
 * @typedef {Mark & {minor?: boolean, inLane?: boolean}} Moment  It gets a mark above the scrubber, unless it is minor
 *   or has one in a lane.
 *
 * @typedef {object} Chart
 * @property {string} title
 * @property {{label?: string, colour: Colour, values: number[], dotted?: boolean}[]} lines  A value for each tick.
 * @property {{start: number, width: number, value: number, colour: Colour, text: string, onPick: () => void}[]} [bars]
 *   Placed in ticks.
 * @property {{label: string, value: number}} [mark]  A level to compare with.
 * @property {boolean} [logarithmic]
 * @property {string} [unit]
 *
 * @typedef {{title: string, text: string, columns: Column[]}} Ending
 *
 * @typedef {object} Column
 * @property {string} label
 * @property {(number | {text: string, colour: Colour})[]} values  By seat.
 * @property {boolean} [essential]  A phone shows it too.
 */
export {};
