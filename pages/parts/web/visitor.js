// Loads the style sheets, and tells Python this browser's token and chosen language. See visitor.py.
let styled, watcher, rerunPage;

export default async function recognise({ data, setStateValue, setTriggerValue }) {
  styled ??= Promise.all(data.styles.map(loadStyle));
  rerunPage = () => setTriggerValue("reconnected", true);
  watcher ??= watchConnection();
  if (data.chosen) localStorage.setItem("parlour-language", data.chosen);
  document.documentElement.lang = data.language;
  if (data.known) return;
  if (!localStorage.getItem("parlour-token")) localStorage.setItem("parlour-token", randomToken());
  await styled;
  setStateValue("browser", {
    token: localStorage.getItem("parlour-token"),
    languages: [localStorage.getItem("parlour-language") ?? "", ...navigator.languages.slice(0, 10)],
  });
}

// After a restart or a long sleep the server has a new session, which ignores every fragment until the
// whole page has run. Streamlit does not always ask for that run.
function watchConnection() {
  const app = document.querySelector("[data-test-connection-state]");
  const observer = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && rerunPage());
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return observer;
}

function loadStyle(name) {
  const href = new URL(`../${name}`, import.meta.url);
  return new Promise((done) => {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: done, onerror: done }));
  });
}

function randomToken() {
  return [...crypto.getRandomValues(new Uint8Array(24))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
