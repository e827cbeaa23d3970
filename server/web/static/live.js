// A part marked data-live follows the server: the page is read again, and a part that differs is swapped in.
import { make } from "./dom.js";
import { isChanged } from "./forms.js";

const everyMs = 2000;
const served = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
let latest = 0;

// read takes XMLHttpRequest, which parses a page without running it and without handing markup to a script.
const read = () => new Promise((resolve) => {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "document", timeout: 15000, onloadend: () => resolve(request) });
  request.open("GET", location.href);
  request.setRequestHeader("Accept", "text/html");
  request.send();
});

export const signInAgain = () => ["Your sign-in has ended. ", make("a", { href: "/sign-in", target: "_blank" }, "Sign in again in a new tab"), ", and go on here."];

function trouble(request) {
  if (request.status === 0) return ["The server cannot be reached, so this page may be out of date. Trying again…"];
  if (new URL(request.responseURL).pathname === "/sign-in") return signInAgain();
  if (request.status !== 200) return [request.response?.querySelector("main section p")?.textContent ?? `The server answered HTTP ${request.status}.`];
  return [];
}

// refresh leaves a part alone while it holds unsaved changes, other than those of the form just saved.
export async function refresh(saved) {
  const turn = ++latest;
  const request = await read();
  if (turn !== latest && !saved) return;
  const stale = document.getElementById("stale");
  const message = make("span", {}, trouble(request));
  if (stale.textContent !== message.textContent) stale.replaceChildren(message);
  if (!(stale.hidden = message.textContent === "")) return;

  document.querySelector("meta[name=token]").content = request.response.querySelector("meta[name=token]").content;
  for (const fresh of request.response.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    const unsaved = [...part.querySelectorAll("form")].some((form) => form !== saved && [...form.elements].some(isChanged));
    if (unsaved || served.get(fresh.id) === fresh.innerHTML) continue;
    served.set(fresh.id, fresh.innerHTML);
    const focused = part.contains(document.activeElement) && document.activeElement;
    part.replaceChildren(...fresh.childNodes);
    if (focused) (document.getElementById(focused.id) ?? part.querySelector(`[name="${CSS.escape(focused.name)}"]`))?.focus({ preventScroll: true });
  }
}

async function follow() {
  if (!document.hidden) await refresh();
  setTimeout(follow, everyMs);
}
if (served.size) setTimeout(follow, everyMs);
