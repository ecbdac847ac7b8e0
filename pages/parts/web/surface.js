// Paints Python's HTML and sends back the moves made on it. See surface.py.
import { morph } from "./morph.js";
import { Outbox } from "./outbox.js";

const GIVE_WAY_MS = 8000;
const outboxes = new Map(); // by name, so that unsent moves outlive a remount
const mounted = new WeakMap();

// Streamlit takes a moment to show that a click has started a run.
const CLICK_MS = 700;
let lastClick = { at: -Infinity, path: [] };
document.addEventListener("click", (event) => (lastClick = { at: performance.now(), path: event.composedPath() }), true);

export default async function paint({ parentElement, data, setTriggerValue }) {
  const script = data.script && (await import(`../${data.script}`));
  if (!outboxes.has(data.name)) outboxes.set(data.name, new Outbox());
  if (mounted.get(parentElement)?.name !== data.name) {
    mounted.get(parentElement)?.close();
    mounted.set(parentElement, new Surface(parentElement, data.name, script));
  }
  const surface = mounted.get(parentElement);
  const viaStreamlit = (batch) => setTriggerValue("moves", batch);
  surface.update(data, data.ticket ? (batch) => surface.express(data.ticket, batch, viaStreamlit) : viaStreamlit);
  // Streamlit also cleans up after a paint that a newer one has overtaken, while the surface is still in use.
  return () => parentElement.isConnected || surface.close();
}

class Surface {
  constructor(parent, name, script) {
    this.name = name;
    this.outbox = outboxes.get(name);
    this.root = Object.assign(document.createElement("div"), { className: "surface" });
    parent.append(this.root);
    this.drawing = script?.default(this.root, (move) => this.send(move));
    this.root.addEventListener("click", (event) => this.click(event));
    this.root.addEventListener("submit", (event) => this.submit(event));
    this.root.addEventListener("input", (event) => this.preview(event.target.form));
    this.ticker = setInterval(() => this.tick(), 100);
  }

  // See express.py.
  async express(ticket, batch, viaStreamlit) {
    const request = { method: "POST", body: JSON.stringify(batch) };
    const data = await fetch(new URL(`../express/${ticket}`, import.meta.url), request)
      .then((response) => response.json())
      .catch(() => null);
    if (!data) viaStreamlit(batch);
    else if (this.name && this.outbox.latest.ticket === ticket) this.update(data, this.outbox.deliver);
  }

  update(data, deliver) {
    // Streamlit may hand over its last data again, when newer has come by express.
    const { latest } = this.outbox;
    if (data.ticket && data.ticket === latest?.ticket && data.version < latest.version) data = latest;
    this.outbox.latest = data;
    this.outbox.connect(deliver, (late) => (this.root.dataset.unsaved = late ? data.unsaved : ""));
    this.outbox.acknowledge(data.acknowledged ?? []);
    this.pollMs = data.poll && data.poll * 1000;
    this.lastHeard = performance.now();
    // A script may have drawn a move that Python then refused, so its surface is always repainted.
    if (data.html !== this.html || this.drawing) {
      const hadFocus = this.root.contains(document.activeElement);
      const screen = this.root.firstElementChild;
      const form = this.root.querySelector("form[data-preview]");
      morph(this.root, (this.html = data.html));
      const opened = this.root.querySelector("form[data-preview]");
      if (opened !== form) opened?.scrollIntoView({ block: "nearest" });
      const isNewScreen = screen ? screen !== this.root.firstElementChild : this.root.querySelector('[data-key="board"]');
      if (isNewScreen) bringIntoView(this.root);
      if (hadFocus && !this.root.contains(document.activeElement)) this.root.querySelector("[data-refocus]")?.focus({ preventScroll: true });
      this.paintedAt = performance.now();
      this.tick();
    }
    this.drawing?.painted(this.outbox.pending);
    this.root.dataset.pending = this.outbox.pending.length;
  }

  send(move) {
    this.outbox.add(move, this.root.querySelector("[data-stamp]")?.dataset.stamp);
    this.root.dataset.pending = this.outbox.pending.length;
  }

  click({ target, detail }) {
    const button = target.closest("button[data-move]");
    // A stamped move cannot be taken back, so a double tap makes just one.
    if (button && !(detail === 2 && button.closest("[data-stamp]"))) this.send(JSON.parse(button.dataset.move));
    const jump = target.closest("button[data-jump]");
    if (jump) document.querySelector(jump.dataset.jump)?.scrollIntoView({ behavior: "smooth" });
    const copier = target.closest("button[data-copy]");
    if (copier) {
      copier.parentElement.querySelector("input").select();
      // navigator.clipboard does not exist on a classroom's plain HTTP.
      if (document.execCommand("copy")) copier.lastChild.textContent = copier.dataset.done;
    }
    const stepper = target.closest("button[data-step]");
    if (stepper) {
      const input = stepper.parentElement.querySelector("input");
      input.value ||= input.placeholder;
      input.stepUp(Number(stepper.dataset.step));
      this.preview(input.form);
    }
  }

  submit(event) {
    event.preventDefault();
    const { kind, value } = JSON.parse(event.target.dataset.move);
    this.send({ kind, value: { ...value, ...filledIn(event.target) } });
  }

  preview(form) {
    if (form?.dataset.preview) this.send({ kind: "view", value: { ...JSON.parse(form.dataset.preview), ...filledIn(form) } });
  }

  tick() {
    const now = performance.now();
    // A rerun asked for just as another ends can swallow that one's repaint, so polls give way for a while.
    const clickedElsewhere = now - lastClick.at < CLICK_MS && !lastClick.path.includes(this.root);
    const othersMoving = [...outboxes.values()].some((outbox) => outbox.deliver && outbox.pending.length);
    const idle = !clickedElsewhere && !othersMoving && document.querySelector('[data-test-script-state="notRunning"]');
    if (this.pollMs && !document.hidden && now - this.lastHeard >= this.pollMs + (idle ? 0 : GIVE_WAY_MS)) {
      this.lastHeard = now;
      this.outbox.poll();
    }
    // The server keeps the clock; this only draws it between two of its answers.
    for (const clock of this.root.querySelectorAll("[data-seconds-left]")) {
      const left = Math.max(0, Math.ceil(clock.dataset.secondsLeft - (now - this.paintedAt) / 1000));
      const shown = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
      if (clock.textContent !== shown) clock.textContent = shown;
    }
  }

  close() {
    clearInterval(this.ticker);
    this.outbox.connect(null, null);
    this.root.remove();
    this.name = null;
  }
}

function filledIn(form) {
  const inputs = [...form.elements].filter((input) => input.name && input.value !== "");
  return Object.fromEntries(inputs.map((input) => [input.name, input.type === "number" ? input.valueAsNumber : input.value]));
}

function bringIntoView(element) {
  if (element.getBoundingClientRect().top < 60) element.scrollIntoView();
}
