/**
 * What the server sends a page, and what a game's `controls.js` exports as `controls`. This file holds types only.
 *
 * @typedef {object} Snapshot  docs/protocols.md has the keys that programs get too.
 * @property {string} id  Of the game.
 * @property {"lobby" | "deciding" | "pause" | "over"} phase
 * @property {number} turn  The open turn, or else the last one played.
 * @property {number | null} secondsLeft
 * @property {string} headline
 * @property {{alias: string, connected: boolean, deciding: boolean, name?: string, score?: number}[]} seats
 * @property {object | null} view  The seat's own, or the public part of it.
 * @property {string} [description]  A seat's view in words.
 * @property {{ending: string, cause: string} | null} stop  What ended the game, if not its rules.
 * @property {LogEntry[]} log  The next few turns of which this socket has not been told.
 * @property {You} [you]
 * @property {string} [replay]
 *
 * @typedef {object} LogEntry  A played turn, with the `headline`, `view` and `description` that it left.
 * @property {number} turn
 * @property {{alias: string, text: string}[]} said  A seat's own line, or every line for the spectator who sees all.
 * @property {boolean} [byFallback]
 *
 * @typedef {object} You
 * @property {string} alias
 * @property {boolean} deciding
 * @property {string} problem  Why the last reply to the open turn was refused.
 * @property {object} schema  The reply's.
 * @property {string} form  As a page last sent it with a draft.
 * @property {string} notes
 * @property {{turn: number, cause: string, hadDraft: boolean}[]} lapses  The turns since the seat last sent a move.
 * @property {boolean} wasCorrected  The rules cut or dropped a part of its last move.
 *
 * @typedef {object} Turn  All that a form is made from.
 * @property {object} view
 * @property {object} constants
 * @property {object} schema  The reply's.
 * @property {object} draft  The choices so far, as plain data. Widgets change it in place.
 *
 * @typedef {import("viewer/types.js").Scene} Scene
 * @typedef {{text: string, colour: import("viewer/types.js").Colour}} Remark
 *
 * @typedef {object} Controls
 * @property {string} commit  The label of the button that sends the reply.
 * @property {(turn: Turn) => string | string[]} advice  A newcomer's first few sentences, or paragraphs.
 * @property {(turn: Turn, last: object | null) => object} draft  Where the choices start. `last` is the last draft.
 * @property {(turn: Turn) => Node[]} form  Made anew after each change but typing and dragging.
 * @property {(turn: Turn) => object} reply
 * @property {(turn: Turn) => string | undefined} [objection]  What the rules would drop from the draft. It holds the button.
 *   If time runs out, the draft is played without those of its keys that raise one.
 * @property {(turn: Turn, hit: import("viewer/types.js").Hit) => boolean} [pick]  A click on the board. True if it counted.
 * @property {(turn: Turn, scene: Scene) => Scene} [preview]  The scene with the draft in it.
 * @property {(pen: import("viewer/pen.js").Pen, scene: Scene) => void} [mark]  Draws over a preview.
 * @property {(view: object) => Scene} [publicScene]  For a spectator. Default: the board's `fromView`.
 * @property {(results: object, constants: object) => {title?: string, text?: string, remarks?: Record<string, Remark>}} [ending]
 *   Default: who won, and the last headline. Remarks are by alias.
 * @property {(scene: Scene) => Remark[]} [news]  What a turn brought, to go above its talk.
 * @property {(view: object) => {alias: string, text: string}[]} [talk]  What the view holds of the last turn's talk.
 * @property {(view: object) => [label: string, value: string][]} [history]  A row on the turn that led to this view.
 *   Default: the view in words.
 */
export {};
