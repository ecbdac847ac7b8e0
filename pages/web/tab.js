// Where a tab is: its address, and the state that it remembers for each address. Both outlive a reload.
export const SITE = new URL("../../", import.meta.url).href;

const relative = (href) => new URL(href, SITE).href.slice(SITE.length).split("#")[0];
const pageOf = (address) => address.split("?")[0];
const scroller = () => document.querySelector(".stMain");

export const stored = (key, otherwise) => JSON.parse(sessionStorage.getItem(`parlour ${key}`)) ?? otherwise;

export function store(key, value) {
  try {
    sessionStorage.setItem(`parlour ${key}`, JSON.stringify(value));
  } catch {
    sessionStorage.removeItem(`parlour ${key}`); // the storage is full, so this lasts only until a reload
  }
}

export class Tab {
  #scrolls = new Map();
  #hasArrived = false;

  constructor(onArrival) {
    this.#arrive();
    addEventListener("popstate", (event) => {
      if (!event.isTrusted) return;
      this.#arrive();
      onArrival();
    });
  }

  remember(changes) {
    this.state = Object.fromEntries(Object.entries({ ...this.state, ...changes }).filter(([, value]) => value !== null));
    store(`state ${this.address}`, this.state);
  }

  go({ go, state, replace }, isFromMenu = false) {
    const [from, to] = [this.address, relative(go)];
    if (!state && to === history.state?.from && !isFromMenu) return history.back();
    if (replace || to === from) history.replaceState(history.state, "", SITE + to);
    else history.pushState({ from }, "", SITE + to);
    if (to !== from) this.#arrive();
    this.#scrolls.delete(to);
    if (state) this.remember(state);
    // Streamlit's menu follows the address when it hears this.
    if (pageOf(to) !== pageOf(from) && !isFromMenu) dispatchEvent(new PopStateEvent("popstate"));
  }

  // The server may give the same place a tidier address. Returns whether the tab remembers more about that one.
  rename(address) {
    const tidy = relative(address);
    let recalled = {};
    if (tidy !== this.address) {
      store(`state ${this.address}`, null);
      this.address = tidy;
      recalled = stored(`state ${tidy}`, {});
      this.remember({ ...recalled, ...this.state });
    }
    if (relative(location.href) !== tidy) history.replaceState(history.state, "", SITE + tidy);
    return Object.keys(recalled).length > 0;
  }

  takeArrival() {
    const hasArrived = this.#hasArrived;
    this.#hasArrived = false;
    return hasArrived;
  }

  restoreScroll(hasArrived) {
    scroller()?.scrollTo(0, (hasArrived && this.#scrolls.get(this.address)) || 0);
  }

  #arrive() {
    this.#scrolls.set(this.address, scroller()?.scrollTop);
    this.address = relative(location.href);
    this.state = stored(`state ${this.address}`, {});
    this.#hasArrived = true;
    if (location.hash.startsWith("#private=")) {
      this.remember({ opened_link: location.hash });
      history.replaceState(history.state, "", SITE + this.address); // the secret leaves the address bar
    }
  }
}
