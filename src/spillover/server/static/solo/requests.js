/** What the page asks of a server that stays up between games. Its own link is the key. */

import { loadNextGame } from "live/socket.js";
import { h } from "viewer/dom.js";

const GONE = "The server has stopped. Start it again with “spillover serve”, and open the link that it shows.";

/** Rejects with an error whose message is for the person. */
export async function ask(method, action, values) {
  const query = new URLSearchParams([...new URLSearchParams(location.search), ...Object.entries(values)]);
  const response = await fetch(`../solo/${action}?${query}`, { method }).catch(() => Promise.reject(new Error(GONE)));
  const answer = await response.json().catch(() => ({ problem: `The server answers with status ${response.status}.` }));
  if (!response.ok) throw new Error(answer.problem);
  return answer;
}

/**
 * A form whose button starts a game, and which says so meanwhile. The same link then shows that game.
 * @param {"new" | "again"} action  @param {object} fixed  What is sent besides the form's own values.
 */
export function startForm(action, fixed, button, ...fields) {
  const progress = h("p.hint.progress", { role: "status" });
  async function onsubmit(event) {
    event.preventDefault();
    const values = { ...fixed, ...Object.fromEntries(new FormData(event.target)) };
    button.disabled = true;
    say("Setting up the game. The first of its kind can take half a minute.", false);
    try {
      await ask("POST", action, values);
      loadNextGame();
    } catch (error) {
      button.disabled = false;
      say(error.message, true);
    }
  }
  function say(text, isProblem) {
    progress.textContent = text;
    progress.classList.toggle("failed", isProblem);
  }
  return h(`form.start.${action}`, { onsubmit }, fields, button, progress);
}
