// Turns taps, typing and forms into actions. See `action` in templates.py.
//
// A form's fields join its action: the part of the state that `into` names, or else the wish of a move, the
// command or the state. A form with no action of ours opens its address with the fields as the query.
// Inside data-instant, a change of a field submits its form.
// Inside data-keep="KEY", each change of a field is merged into the tab's state, under that key if there is one.
import { SITE } from "./tab.js";

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 30;
const MAX_FILE_BYTES = 5e6;

export function listenToControls(surface) {
  const { root, tab, exchange } = surface;
  const taps = countTaps();

  root.addEventListener("click", (event) => {
    const control = event.target.closest("a[href], button");
    if (!control || control.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const action = control.href ? { go: control.href } : JSON.parse(control.dataset.action ?? "null");
    const submits = control.form && control.type === "submit";
    if (control.href) event.preventDefault();
    if (action || submits) {
      // A double tap counts once. A third tap shows that all were meant.
      const count = control.closest("[data-repeats]") ? 1 : taps.count(event);
      if (count === 2) return event.preventDefault();
      if (count === 3 && action?.move && !submits) surface.act(action, control);
      if (!submits) surface.act(action, control);
    } else if (control.dataset.language) {
      localStorage.setItem("parlour-language", control.dataset.language);
      exchange.run();
    } else useLocalControl(control);
  });

  root.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const fields = await fieldsOf(form.elements).catch(() => surface.say(surface.phrase("tooLarge")));
    const given = event.submitter?.dataset.action ?? form.dataset.action;
    if (!fields) return;
    if (!given) return surface.act({ go: withQuery(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"), fields) }, form);
    const action = JSON.parse(given);
    Object.assign(action.state?.[action.into] ?? action.move?.wish ?? action.command ?? action.state, withoutEmpty(fields));
    surface.act(action, form);
    for (const input of form.querySelectorAll("[type=file]")) if (input.closest("[data-instant]")) input.value = ""; // so that the same file can be chosen again
  });

  root.addEventListener("change", ({ target }) => target.closest("[data-instant]") && target.form?.requestSubmit());

  root.addEventListener("input", async ({ target }) => {
    const keeper = target.closest("[data-keep]");
    if (!keeper || !target.name) return;
    const fields = await fieldsOf(keeper.elements ?? [target]).catch(() => surface.say(surface.phrase("tooLarge")));
    const key = keeper.dataset.keep;
    if (fields) surface.act({ state: key ? { [key]: { ...tab.state[key], ...fields } } : fields }, keeper);
  });

  // A link in Streamlit's menu takes effect at once, without waiting for Streamlit's own round trip.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || root.contains(link) || !link.isConnected || !link.href.startsWith(SITE)) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    tab.go({ go: link.href.split("?")[0] }, true);
    exchange.run();
  }, true);
}

// Taps in quick succession on one spot, even if what is under the finger has changed between them.
function countTaps() {
  let [last, count, byFinger] = [null, 0, false];
  document.addEventListener("pointerdown", (event) => (byFinger = event.pointerType !== "mouse"), true);
  return {
    count(event) {
      const isQuick = last && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS;
      const isNear = isQuick && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP_PIXELS;
      count = isNear && event.detail > (byFinger ? 0 : 1) ? count + 1 : 1; // a mouse counts its own clicks
      last = event;
      return count;
    },
  };
}

function useLocalControl({ dataset, parentElement, lastChild }) {
  const input = parentElement.querySelector("input");
  if (dataset.jump) document.querySelector(dataset.jump)?.scrollIntoView({ behavior: "smooth" });
  if (dataset.copy) {
    input.select();
    if (document.execCommand("copy")) lastChild.textContent = dataset.copy; // plain HTTP has no navigator.clipboard
  }
  if (dataset.step) {
    if (input.value === "") input.value = input.placeholder;
    input.stepUp(Number(dataset.step));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

async function fieldsOf(elements) {
  const inputs = [...elements].filter((input) => input.name && !input.disabled && (input.type !== "radio" || input.checked));
  return Object.fromEntries(await Promise.all(inputs.map(async (input) => [input.name, await valueOf(input)])));
}

function valueOf(input) {
  if (input.type === "checkbox") return input.checked;
  if (input.value === "") return null;
  if (input.type === "file") return encoded(input.files[0]);
  return ["number", "range"].includes(input.type) ? input.valueAsNumber : input.value;
}

function encoded(file) {
  return new Promise((onload, onerror) => {
    if (file.size > MAX_FILE_BYTES) return onerror();
    Object.assign(new FileReader(), { onload, onerror }).readAsDataURL(file);
  }).then(({ target }) => ({ name: file.name, content: target.result.split(",")[1] ?? "" }));
}

const withoutEmpty = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));

function withQuery(address, fields) {
  const url = new URL(address, SITE);
  for (const [name, value] of Object.entries(withoutEmpty(fields))) value === false || url.searchParams.set(name, value);
  return url.href;
}
