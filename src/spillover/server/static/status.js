/** What the table is waiting for, and for how much longer. */

import { h } from "viewer/dom.js";
import { counted } from "viewer/numbers.js";

const URGENT_SECONDS = 5;
const listed = new Intl.ListFormat("en-GB");

export function statusBar() {
  const [text, timer] = [h("span", { role: "status" }), h("span.timer", { role: "timer", hidden: "" })];
  let [deadline, isTurn] = [null, false];

  function count() {
    timer.hidden = deadline === null;
    if (timer.hidden) return;
    const left = Math.max(0, (deadline - performance.now()) / 1000);
    const seconds = Math.ceil(left);
    timer.textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
    timer.classList.toggle("urgent", isTurn && left <= URGENT_SECONDS);
  }
  setInterval(count, 200);

  function set(message, secondsLeft = null) {
    if (text.textContent !== message) text.textContent = message;
    deadline = secondsLeft === null ? null : performance.now() + 1000 * secondsLeft;
    count();
  }

  return {
    element: h("p.status", {}, timer, text),
    show: (snapshot) => ((isTurn = snapshot.phase === "deciding"), set(messageFor(snapshot), snapshot.secondsLeft)),
    interrupt: set,
  };
}

function messageFor({ phase, seats, you }) {
  if (phase === "lobby") return `Waiting for ${counted(seats.filter((seat) => !seat.connected).length, "more player")}`;
  if (phase === "over") return "The game is over";
  if (you?.deciding) return "Your move";
  const deciding = seats.filter((seat) => seat.deciding).map((seat) => seat.alias);
  if (!deciding.length) return "The next turn is about to open";
  return `Waiting for ${deciding.length > 2 ? counted(deciding.length, "player") : listed.format(deciding)}`;
}
