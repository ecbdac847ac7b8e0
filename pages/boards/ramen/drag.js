// Dragging, snapping and turning shops, by pointer or keyboard. Whether a layout is legal is for Python to say.
const CELL = 40;
const DRAG_PIXELS = 6;
const HOLD_MS = 250; // a finger that rests this long on a shop in the tray may drag it in any direction
const SWIPE_SLOPE = 3; // otherwise a steeper move than this is a swipe
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export default (board, act) => new Hall(board, act);

class Hall {
  chosen = null; // the shop that the buttons act on
  turn = 0; // of the chosen shop, while it is in the tray
  held = null; // { x, y, turn } of the chosen shop in mid-move; x is null off the lot
  press = null;

  constructor(board, act) {
    Object.assign(this, { board, act });
    const on = (type, handler) => board.addEventListener(type, (event) => handler.call(this, event), { passive: false });
    on("pointerdown", this.pressed);
    on("pointermove", this.dragged);
    on("pointerup", this.released);
    on("pointercancel", this.cancelled);
    on("touchmove", this.touched);
    on("keydown", this.typed);
    on("focusout", (event) => !this.press && this.held && event.target === this.shop(this.chosen) && this.letGo());
    on("click", (event) => {
      const act = event.target.closest("[data-act]")?.dataset.act;
      if (act === "turn") this.rotate();
      if (act === "take") this.takeBack();
    });
  }

  get lot() { return this.board.querySelector(".lot"); }
  shop(index) { return this.lot.querySelector(`[data-shop="${index}"]`); }
  trayItem(index) { return this.board.querySelector(`.tray [data-shop="${index}"]`); }

  spot(index) {
    const [x, y, turn] = this.shop(index).dataset.at?.split(" ").map(Number) ?? [];
    return x === undefined ? null : { x, y, turn };
  }

  size(index, turn) {
    const size = this.shop(index).dataset.size.split(" ").map(Number);
    return turn % 2 ? size.reverse() : size;
  }

  snapped(x, y, turn) {
    const [width, height] = this.size(this.chosen, turn);
    const within = (value, most) => Math.max(0, Math.min(Math.round(value), most));
    return { x: within(x, this.board.dataset.width - width), y: within(y, this.board.dataset.height - height), turn };
  }

  cellAt(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.lot.getScreenCTM().inverse());
    const [x, y] = [point.x / CELL, point.y / CELL];
    const near = (value, size) => value > -0.6 && value < Number(size) + 0.6;
    return { x, y, onLot: near(x, this.board.dataset.width) && near(y, this.board.dataset.height) };
  }

  // Where the chosen shop lands when the pointer holds it `grip` cells from its centre.
  under(event, turn, grip = [0, 0]) {
    const cell = this.cellAt(event);
    const [width, height] = this.size(this.chosen, turn);
    return cell.onLot ? this.snapped(cell.x - grip[0] - width / 2, cell.y - grip[1] - height / 2, turn) : { x: null, turn };
  }

  choose(index) {
    if (index !== this.chosen) this.turn = 0;
    this.chosen = index;
  }

  pressed(event) {
    if (event.button || !event.isPrimary) return;
    const target = event.target.closest("[data-shop]");
    if (!target && !event.target.closest(".lot")) return;
    this.press = { x: event.clientX, y: event.clientY, time: event.timeStamp, onShop: Boolean(target), grip: [0, 0] };
    Object.assign(this.press, { inTray: !this.lot.contains(event.target), before: { chosen: this.chosen, turn: this.turn } });
    if (!target) return;
    const index = Number(target.dataset.shop);
    this.press.again = index === this.chosen;
    this.choose(index);
    const spot = this.spot(index);
    if (spot && !this.press.inTray) {
      const [cell, [width, height]] = [this.cellAt(event), this.size(index, spot.turn)];
      this.press.grip = [cell.x - spot.x - width / 2, cell.y - spot.y - height / 2];
    }
    target.setPointerCapture(event.pointerId);
    this.draw();
  }

  hasMoved({ clientX, clientY }) {
    return Math.hypot(clientX - this.press.x, clientY - this.press.y) >= DRAG_PIXELS;
  }

  // The browser scrolls unless the first move of a finger is claimed as a drag.
  touched(event) {
    const [press, [finger]] = [this.press, event.touches];
    if (!press?.onShop) return;
    const isSteep = Math.abs(finger.clientY - press.y) > SWIPE_SLOPE * Math.abs(finger.clientX - press.x);
    press.isDrag ||= !press.inTray || !isSteep || event.timeStamp - press.time > HOLD_MS;
    if (press.isDrag) event.preventDefault();
    else if (this.hasMoved(finger)) this.cancelled();
  }

  // A swipe leaves everything as it was, even the choice of shop.
  cancelled() {
    Object.assign(this, this.press?.before);
    this.letGo();
  }

  dragged(event) {
    if (!this.press?.onShop || !event.isPrimary) return;
    if (!this.held && !this.hasMoved(event)) return;
    this.held = this.under(event, (this.held ?? this.spot(this.chosen) ?? this).turn, this.press.grip);
    this.carry(this.held.x === null ? event : null);
    this.draw();
  }

  released(event) {
    const press = this.press;
    if (!press || !event.isPrimary) return;
    if (!this.held && this.hasMoved(event)) return this.cancelled();
    this.press = null;
    if (this.held) this.drop();
    else if (press.again) this.rotate();
    else if (!press.onShop && this.chosen !== null && !this.spot(this.chosen)) {
      this.held = this.under(event, this.turn);
      this.drop();
    } else if (!press.onShop) this.chosen = null;
    this.draw();
  }

  typed(event) {
    const target = event.target.closest("[data-shop]");
    const key = event.key === " " ? "Enter" : event.key === "Backspace" ? "Delete" : event.key.replace(/^R$/, "r");
    if (event.ctrlKey || event.metaKey || event.altKey || !(target || this.held)) return;
    if (!(key in ARROWS) && !["Enter", "Escape", "Delete", "r"].includes(key)) return;
    event.preventDefault();
    event.stopPropagation(); // R is also Streamlit's key for a rerun
    if (!this.held) this.choose(Number(target.dataset.shop));
    if (key === "r") this.rotate();
    else if (key === "Delete") this.takeBack();
    else if (key === "Escape") this.letGo();
    else if (key === "Enter" && this.held) this.drop();
    else {
      const { x, y, turn } = this.held ?? this.spot(this.chosen) ?? { x: 0, y: 0, turn: this.turn };
      const [across, down] = ARROWS[key] ?? [0, 0];
      this.held = this.snapped(x + across, y + down, turn);
    }
    this.draw();
    (this.held || this.spot(this.chosen) ? this.shop(this.chosen) : this.trayItem(this.chosen)).focus();
  }

  rotate() {
    if (this.chosen === null) return;
    const from = this.held ?? this.spot(this.chosen) ?? { x: null, turn: this.turn };
    const [width, height] = this.size(this.chosen, from.turn);
    const shift = Math.trunc((width - height) / 2); // so that it turns about its middle
    this.turn = (from.turn + 1) % this.board.dataset.rotations;
    if (this.turn === from.turn) return;
    const to = from.x === null ? { x: null, turn: this.turn } : this.snapped(from.x + shift, from.y - shift, this.turn);
    if (this.held) this.held = to;
    else if (to.x !== null) this.commit({ kind: "play", wish: { shop: this.chosen, ...to } });
    this.draw();
  }

  drop() {
    const [to, from] = [this.held, this.spot(this.chosen)];
    this.letGo();
    if (to.x === null) this.takeBack();
    else if (JSON.stringify(to) !== JSON.stringify(from)) this.commit({ kind: "play", wish: { shop: this.chosen, ...to } });
  }

  takeBack() {
    if (this.chosen !== null && this.spot(this.chosen)) this.commit({ kind: "take", piece: this.chosen });
    this.letGo();
  }

  letGo() {
    this.held = this.press = null;
    this.carry(null);
    this.draw();
  }

  commit(move) {
    this.act({ move });
    this.assume(move);
  }

  // Draw a move at once, without waiting for Python's answer.
  assume({ kind, wish, piece }) {
    if (kind === "play") this.shop(wish.shop).dataset.at = `${wish.x} ${wish.y} ${wish.turn}`;
    if (kind === "take") delete this.shop(piece).dataset.at;
  }

  painted(pending) {
    pending.forEach((move) => this.assume(move));
    this.draw();
  }

  // Off the lot, a small copy of the shop follows the pointer.
  carry(event) {
    if (!event) {
      this.carried?.remove();
      this.carried = null;
      return;
    }
    if (!this.carried) {
      this.carried = document.body.appendChild(this.trayItem(this.chosen).querySelector("svg").cloneNode(true));
      this.carried.setAttribute("class", "carried");
      this.carried.style.setProperty("--hue", this.shop(this.chosen).style.getPropertyValue("--hue"));
    }
    this.carried.style.translate = `${event.clientX}px ${event.clientY}px`;
  }

  draw() {
    for (const shop of this.lot.querySelectorAll("[data-shop]")) {
      const index = Number(shop.dataset.shop);
      const [chosen, item] = [index === this.chosen, this.trayItem(index)];
      const spot = (chosen && this.held) || this.spot(index);
      const onLot = spot !== null && spot.x !== null;
      shop.classList.toggle("away", !onLot);
      shop.classList.toggle("held", chosen && this.held !== null);
      for (const element of [shop, item]) element.classList.toggle("chosen", chosen);
      item.classList.toggle("used", onLot);
      item.querySelector(".turning").style.rotate = `${90 * (spot?.turn ?? (chosen ? this.turn : 0))}deg`;
      if (!onLot) continue;
      const [width, height] = this.size(index, spot.turn);
      shop.style.translate = `${(spot.x + width / 2) * CELL}px ${(spot.y + height / 2) * CELL}px`;
      shop.querySelector(".turning").style.rotate = `${90 * spot.turn}deg`;
    }
    this.board.querySelector('[data-act="turn"]').ariaDisabled = this.chosen === null;
    this.board.querySelector('[data-act="take"]').ariaDisabled = this.chosen === null || !this.spot(this.chosen);
  }
}
