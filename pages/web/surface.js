// The surface on which every page is drawn. It shows the server's HTML, and passes on what the user does.
import { listenToControls } from "./controls.js";
import { Exchange } from "./exchange.js";
import { morph } from "./morph.js";
import { Tab } from "./tab.js";

const styled = new Promise((done) => {
  const href = new URL("all.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: done, onerror: done }));
});
let surface;

export default function mount({ parentElement, setStateValue }) {
  surface ??= new Surface();
  surface.tellStreamlit = setStateValue;
  if (!parentElement.contains(surface.root)) parentElement.append(surface.root);
}

class Surface {
  root = Object.assign(document.createElement("div"), { className: "surface" });
  screen = this.root.appendChild(document.createElement("div"));
  toast = this.root.appendChild(Object.assign(document.createElement("p"), { className: "toast", role: "alert" }));
  tab = new Tab(() => this.exchange.run());
  exchange = new Exchange(this.tab, this);
  drawings = new WeakMap(); // by the element that asks for a script

  constructor() {
    listenToControls(this);
    setInterval(() => this.drawClocks(), 200);
    this.exchange.run();
  }

  // See `action` in templates.py.
  act({ move, ...action }, control) {
    if (move) {
      action = JSON.parse(control.closest("[data-frame]").dataset.frame);
      (action.command ?? action.state).move = move;
    }
    this.say("");
    if (action.download) return this.exchange.download(action.download);
    if (action.state && !action.go) this.tab.remember(action.state);
    const first = JSON.parse(control.closest("[data-first]")?.dataset.first ?? "null");
    const needsFirst = first && first.command.attempt === action.command?.attempt;
    if (action.command) this.exchange.send(needsFirst ? [first, action] : [action]);
    else if (action.go) this.tab.go(action);
    this.exchange.run();
  }

  // `isBehind` means that the user has changed something since this HTML was asked for.
  async paint(html, isBehind) {
    await styled;
    const before = this.topOfScreen();
    const hadFocus = this.root.contains(document.activeElement);
    const revealed = new Set(this.screen.querySelectorAll("[data-reveal]"));
    const hasArrived = this.tab.takeArrival();
    if (hasArrived) this.screen.replaceChildren();
    morph(this.screen, html, isBehind);
    this.paintedAt = performance.now();
    this.drawClocks();
    this.followLanguage();
    if (hasArrived || before !== this.topOfScreen()) this.tab.restoreScroll(hasArrived);
    else [...this.screen.querySelectorAll("[data-reveal]")].find((shown) => !revealed.has(shown))?.scrollIntoView({ block: "nearest" });
    if (hadFocus && !this.root.contains(document.activeElement)) this.screen.querySelector("[data-refocus]")?.focus({ preventScroll: true });
    await Promise.all([...this.screen.querySelectorAll("[data-script]")].map((element) => this.runScript(element)));
    const arrival = this.screen.querySelector("[data-arrival]");
    const previous = hasArrived ? null : this.arrival;
    this.arrival = arrival?.dataset.arrival;
    if (arrival && this.arrival !== previous) this.act(JSON.parse(this.arrival), arrival);
  }

  // When this element is replaced, the user is on a new screen, which starts at its top.
  topOfScreen() {
    return this.screen.querySelector("[data-top]") ?? this.screen.querySelector(".page > *");
  }

  // A script drags, or draws what HTML cannot. It is told of the moves that the HTML does not show yet.
  async runScript(element) {
    if (!this.drawings.has(element)) {
      const { default: start } = await import(`../${element.dataset.script}`);
      this.drawings.set(element, start(element, (action) => this.act(action, element)));
    }
    this.drawings.get(element)?.painted(this.exchange.waitingMoves());
  }

  say(text, tone = "fault") {
    if (this.toast.textContent !== text) this.toast.textContent = text;
    this.toast.dataset.tone = tone;
  }

  phrase(name) {
    return this.screen.querySelector("footer")?.dataset[name] ?? "…";
  }

  followLanguage() {
    const { lang } = this.screen.querySelector("footer");
    if (lang !== (this.language ?? "en")) this.tellStreamlit("language", lang);
    document.documentElement.lang = this.language = lang;
  }

  // The server keeps the clock. This only draws it between two of its answers.
  drawClocks() {
    for (const clock of this.screen.querySelectorAll("[data-seconds-left]")) {
      const left = Math.max(0, Math.ceil(clock.dataset.secondsLeft - (performance.now() - this.paintedAt) / 1000));
      const shown = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
      if (clock.textContent !== shown) clock.textContent = shown;
    }
  }
}
