// Numbers a surface's moves and resends them until Python acknowledges them.
const MAX_BATCH = 200;
const FIRST_RESEND_MS = 1000;
const SLOWEST_RESEND_MS = 4000;

export class Outbox {
  tab = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  pending = [];
  latest = null; // what Python last said
  #numbered = 0;
  #resend = null;

  // While Streamlit has the surface unmounted there is no `deliver`, and moves wait.
  connect(deliver, onDelay) {
    Object.assign(this, { deliver, onDelay });
  }

  add({ kind, value = null }, stamp = null) {
    this.pending.push({ number: ++this.#numbered, kind, value, stamp });
    if (!this.#resend) this.#flush(FIRST_RESEND_MS);
  }

  acknowledge([tab, number]) {
    const before = this.pending.length;
    this.pending = this.pending.filter((move) => tab !== this.tab || move.number > number);
    if (this.pending.length < before || !this.#resend) this.#flush(FIRST_RESEND_MS);
  }

  poll() {
    if (!this.pending.length) this.deliver?.({ tab: this.tab, moves: [] });
  }

  #flush(patience) {
    clearTimeout(this.#resend);
    this.#resend = null;
    this.onDelay?.(this.pending.length > 0 && patience > 2 * FIRST_RESEND_MS);
    if (!this.pending.length || !this.deliver) return;
    this.deliver({ tab: this.tab, moves: this.pending.slice(0, MAX_BATCH) });
    this.#resend = setTimeout(() => this.#flush(Math.min(2 * patience, SLOWEST_RESEND_MS)), patience);
  }
}
