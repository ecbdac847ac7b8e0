// The token that says who this browser is. It is in localStorage, and the server keeps a copy in a cookie.
import { SITE } from "./tab.js";

const KEY = "parlour-token";
const TIMEOUT_MS = 10000;
let isCopied = false;

export async function token() {
  if (!localStorage.getItem(KEY)) {
    const given = await askServer();
    if (!localStorage.getItem(KEY)) localStorage.setItem(KEY, given); // another tab may have been quicker
    isCopied = false;
  }
  if (!isCopied) {
    isCopied = true;
    askServer().catch(() => (isCopied = false));
  }
  return localStorage.getItem(KEY);
}

// It answers with our token, or else the cookie's, or else a new one, and puts that in the cookie.
async function askServer() {
  const headers = { "Parlour-Token": localStorage.getItem(KEY) ?? "none" };
  const response = await fetch(`${SITE}parts/token`, { method: "POST", headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const text = await response.text();
  if (!/^[0-9a-f]{48}$/.test(text)) throw new Error("This is not a token"); // such as a proxy's error page
  return text;
}
