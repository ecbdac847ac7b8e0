// Talks to the one route, a request at a time. A command is sent again and again until it is answered.
import { SITE, store, stored } from "./tab.js";
import { token } from "./token.js";

const MAX_COMMANDS = 100;
const SLOW_MS = 2000;
const RETRY_MS = 1500;
const TIMEOUT_MS = 10000;
const SLOWEST_BYTES_A_MS = 20;

const randomHex = (bytes) => [...crypto.getRandomValues(new Uint8Array(bytes))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export class Exchange {
  #sender = randomHex(12); // new at each load, since a duplicated tab copies the storage
  #numbered = 0;
  #outbox = stored("outbox", []);
  #isRunning = false;
  #isWanted = false;

  constructor(tab, surface) {
    Object.assign(this, { tab, surface });
    document.addEventListener("visibilitychange", () => document.hidden || this.run());
  }

  send(actions) {
    for (const { command, ...then } of actions) {
      this.#outbox.push({ envelope: { sender: this.#sender, number: ++this.#numbered, command }, then, from: this.tab.address });
    }
    store("outbox", this.#outbox);
  }

  waitingMoves() {
    return this.#outbox.map(({ envelope }) => envelope.command.move).filter(Boolean);
  }

  async run(isPoll = false) {
    this.#isWanted = true;
    if (!isPoll) this.surface.root.ariaBusy = true;
    if (this.#isRunning) return;
    this.#isRunning = true;
    clearTimeout(this.timer);
    let pause;
    try {
      while (this.#isWanted) pause = await this.#exchange();
      this.surface.root.ariaBusy = false;
    } catch (fault) {
      this.#sayWaiting(fault.cause);
      pause = RETRY_MS;
    }
    this.#isRunning = false;
    if (pause) this.timer = setTimeout(() => (document.hidden && !this.#outbox.length) || this.run(true), pause);
  }

  async download(address) {
    const response = await this.#post({ address, state: this.tab.state }).catch(() => null);
    const name = response?.headers.get("File-Name");
    if (!name) return this.run(); // the page says what is wrong
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  // Returns how long to wait before the next one, if the page wants one.
  async #exchange() {
    this.#isWanted = false;
    const { address, state } = this.tab;
    const sent = this.#outbox.slice(0, MAX_COMMANDS);
    const leaving = sent.at(-1)?.then.go && sent.at(-1).from === address;
    const slow = setTimeout(() => this.#sayWaiting(), SLOW_MS);
    const commands = sent.map(({ envelope }) => envelope);
    const version = this.shown === address ? this.version : null;
    const answer = await this.#post({ address: leaving ? null : address, state, version, commands })
      .then((response) => this.#read(response))
      .finally(() => clearTimeout(slow));
    this.#outbox.splice(0, sent.length);
    store("outbox", this.#outbox);
    const refusal = answer.refusals.findLast(Boolean);
    if (refusal || this.surface.toast.dataset.tone === "waiting") this.surface.say(refusal ?? "");
    this.#isWanted ||= this.#outbox.length > 0 || leaving;
    if (address !== this.tab.address || !answer.address) return null;
    if (leaving) return answer.refusals.at(-1) ? null : this.tab.go(sent.at(-1).then);
    const isBehind = state !== this.tab.state;
    const hasRecalledState = this.tab.rename(answer.address);
    for (const waiting of this.#outbox) if (waiting.from === address) waiting.from = this.tab.address;
    if (hasRecalledState) {
      this.#isWanted = true; // this page was drawn without that state
      return null;
    }
    if (!isBehind && Object.keys(answer.remember).length) this.tab.remember(answer.remember);
    [this.shown, this.version] = [this.tab.address, answer.version];
    if (answer.html) await this.surface.paint(answer.html, isBehind);
    return answer.poll * 1000;
  }

  async #read(response) {
    if (response.ok) return response.json();
    const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
    const text = isOurs ? await response.text() : undefined;
    // The request itself was refused, so sending it again would never help.
    if ([413, 422].includes(response.status)) return { refusals: [text ?? this.surface.phrase("tooLarge")] };
    throw new Error(response.statusText, { cause: text });
  }

  async #post(message) {
    const body = JSON.stringify({
      token: await token(),
      languages: [localStorage.getItem("parlour-language") ?? "", ...navigator.languages.slice(0, 10)],
      zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      site: SITE,
      ...message,
    });
    const signal = AbortSignal.timeout(Math.ceil(TIMEOUT_MS + body.length / SLOWEST_BYTES_A_MS));
    return fetch(`${SITE}parts/exchange`, { method: "POST", body, signal });
  }

  #sayWaiting(cause) {
    const text = this.surface.phrase(this.#outbox.length ? "waiting" : "away");
    this.surface.say(typeof cause === "string" ? cause : text, "waiting");
  }
}
