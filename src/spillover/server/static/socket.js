/** The page's one socket, made again whenever it breaks or falls silent. */

const [GAME_OVER, REPLACED, NEXT_GAME] = [1000, 4000, 4001];
const LONGEST_SILENCE_MS = 7000; // the server sends a pulse every two seconds
const REFUSALS = [401, 403, 404];

const LOST = { text: "The server is not answering. Trying again…", retryMs: 1000 };
const GONE = { text: "The server is still not answering, so the game may be over. Ask its host.", retryMs: 5000 };
const REFUSED = { text: "This link no longer works: its game has ended. Ask the host for a new one.", retryMs: 5000 };
const GONE_AFTER_MS = 20_000;

function address() {
  const url = new URL(new URLSearchParams(location.search).get("address") ?? location.href.replace("/client/", "/"), location);
  url.protocol = url.protocol.replace("http", "ws");
  url.hash = "";
  return url;
}

/** A script is never told why a socket was refused, but the page's own address is refused for the same reason. */
const isRefused = () =>
  fetch(location.href, { method: "HEAD", signal: AbortSignal.timeout(LONGEST_SILENCE_MS) }).then(({ status }) => REFUSALS.includes(status), () => false);

let isLeaving = false;

/** The page's link leads to another game now. It may hear so in several ways, and a second reload would cut the first. */
export function loadNextGame() {
  if (!isLeaving) location.reload();
  isLeaving = true;
}

export function keepConnected({ onFrame, onTrouble }) {
  let socket, watchdog, lostAt;
  const isOver = () => document.documentElement.dataset.phase === "over";
  const send = (frame) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(frame));

  function dial() {
    socket = new WebSocket(address());
    socket.onopen = () => send({ type: "page" });
    socket.onmessage = hear;
    socket.onclose = hangUp;
    expectNews();
  }

  function hear({ data }) {
    lostAt = undefined;
    expectNews();
    const frame = typeof data === "string" ? JSON.parse(data) : {};
    if (frame.type === "pulse") send(frame);
    else onFrame(frame);
  }

  function expectNews() {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => isOver() || hangUp({}), LONGEST_SILENCE_MS); // the replay may take longer to arrive
  }

  async function hangUp({ code }) {
    clearTimeout(watchdog);
    socket.onmessage = socket.onclose = null;
    socket.close();
    if (code === NEXT_GAME) return loadNextGame();
    if (code === GAME_OVER || isOver()) return;
    if (code === REPLACED) return onTrouble("This seat is now open somewhere else. Reload to take it back.");
    const trouble = await diagnose();
    onTrouble(trouble.text);
    setTimeout(dial, trouble.retryMs);
  }

  async function diagnose() {
    const isFirst = lostAt === undefined;
    lostAt ??= performance.now();
    if (!isFirst && (await isRefused())) return REFUSED;
    return performance.now() - lostAt < GONE_AFTER_MS ? LOST : GONE;
  }

  dial();
  return { send };
}
