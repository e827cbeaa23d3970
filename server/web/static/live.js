// A part marked data-live follows the server: the page is read again, and a part that differs is swapped in.
import { make } from "./dom.js";
import { fieldsIn, hasDraft, isChanged, savedValue, setSavedValue, setShownValue } from "./fields.js";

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

export function signInAgain() {
  const href = `/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`;
  const link = make("a", { href, target: "_blank" }, "Sign in again in a new tab");
  return ["Your sign-in has ended. ", link, ", and go on here."];
}

function trouble(request) {
  if (request.status === 0) return ["The server cannot be reached, so this page may be out of date. Trying again…"];
  if (new URL(request.responseURL).pathname === "/sign-in") return signInAgain();
  if (request.status !== 200) return [request.response?.querySelector("main section p")?.textContent ?? `The server answered HTTP ${request.status}.`];
  return [];
}

// updateAroundDraft brings the untouched fields up to date, and leaves the viewer's changes as they are.
function updateAroundDraft(part, fresh) {
  const freshFields = fieldsIn(fresh);
  fieldsIn(part).forEach((field, i) => {
    if (isChanged(field)) return;
    const value = savedValue(freshFields[i]);
    setSavedValue(field, value);
    setShownValue(field, value);
  });
}

function swap(part, fresh) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const position = fieldsIn(part).indexOf(focused);
  const { selectionStart, selectionEnd } = focused ?? {};
  part.replaceChildren(...fresh.childNodes);
  if (!focused) return;
  const successor = fieldsIn(part)[position] ?? document.getElementById(focused.id);
  successor?.focus({ preventScroll: true });
  if (typeof selectionStart === "number") successor?.setSelectionRange(selectionStart, selectionEnd);
}

// markOutdated has the part around an element drawn anew, even if the server's page is the same as before.
export const markOutdated = (element) => served.delete(element.closest("[data-live]")?.id);

export async function refresh() {
  const turn = ++latest;
  const request = await read();
  if (turn !== latest) return;
  const stale = document.getElementById("stale");
  const message = make("span", {}, trouble(request));
  if (stale.textContent !== message.textContent) stale.replaceChildren(message);
  stale.hidden = message.textContent === "";
  if (!stale.hidden) return;

  document.querySelector("meta[name=token]").content = request.response.querySelector("meta[name=token]").content;
  for (const fresh of request.response.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    if (served.get(part.id) === fresh.innerHTML) continue;
    if (hasDraft(part)) {
      updateAroundDraft(part, fresh);
      markOutdated(part);
    } else {
      served.set(part.id, fresh.innerHTML);
      swap(part, fresh);
    }
  }
}

async function follow() {
  if (!document.hidden) await refresh();
  setTimeout(follow, everyMs);
}
if (served.size) setTimeout(follow, everyMs);
