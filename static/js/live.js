// Turns the server's "this changed" messages into events on <body>, on which parts of the page fetch themselves again.
const RETRY_MS = [500, 1000, 2000, 5000];

export function stayLive(path) {
  if (!path) return;
  const indicator = document.querySelector("[data-connection]");
  const announce = (topic) => document.body.dispatchEvent(new Event(`live:${topic}`));
  const show = (state, text) => {
    indicator.dataset.connection = state;
    indicator.textContent = text;
  };
  let failures = 0;

  const connect = () => {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}`);
    socket.onopen = () => {
      failures = 0;
      show("live", "Live");
    };
    socket.onmessage = (message) => {
      const { topic, version } = JSON.parse(message.data);
      // The first message says where the server stands, which reveals anything missed while we were not connected.
      if (topic !== "hello") announce(topic);
      else if (version !== document.getElementById("live")?.dataset.version) announce("evidence");
    };
    socket.onclose = () => {
      show("lost", "Not live. Reconnecting…");
      setTimeout(connect, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
    };
  };
  // htmx has to be listening before the first event.
  if (document.readyState === "complete") connect();
  else addEventListener("load", connect);
  keepWhatIsOpen();
}

function keepWhatIsOpen() {
  let open = [];
  document.body.addEventListener("htmx:beforeSwap", () => {
    open = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
  });
  document.body.addEventListener("htmx:afterSwap", () => {
    for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  });
}
