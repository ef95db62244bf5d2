/** The page's one socket, made again whenever it breaks. */

const RETRY_MS = 1000;
const [GAME_OVER, REPLACED] = [1000, 4000];

function address() {
  const url = new URL(new URLSearchParams(location.search).get("address") ?? location.href.replace("/client/", "/"), location);
  url.protocol = url.protocol.replace("http", "ws");
  url.hash = "";
  return url;
}

export function keepConnected({ onFrame, onTrouble }) {
  let socket;
  function dial() {
    socket = new WebSocket(address());
    socket.onopen = () => send({ type: "page" });
    socket.onmessage = ({ data }) => typeof data === "string" && onFrame(JSON.parse(data));
    socket.onclose = ({ code }) => {
      if (code === GAME_OVER || document.documentElement.dataset.phase === "over") return;
      if (code === REPLACED) return onTrouble("This seat is now open somewhere else. Reload to take it back.");
      onTrouble("The connection is lost. Trying again…");
      setTimeout(dial, RETRY_MS);
    };
  }
  const send = (frame) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(frame));
  dial();
  return { send };
}
