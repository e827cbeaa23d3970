// Puts the result of a desk's form into words for a person.
import { showConflicts } from "./conflicts.js";
import { make, notice, table, warning } from "./dom.js";
import { withLabels } from "./forms.js";
import { signInAgain } from "./live.js";

// A tool's next step speaks to a model. A person gets it only where it names no call to make.
const forPeople = (next = "") => (/\b(call|retry|pass)\b|\w_\w/i.test(next) ? "" : next);

// fill puts a result's values into a text such as "{ticket.id} is open."
function fill(text, result) {
  const valueAt = (path) => path.split(".").reduce((inner, name) => inner?.[name], result) ?? "";
  return text.replace(/\{([\w.]+)\}/g, (_, path) => valueAt(path));
}

const badge = (tone, text) => make("span", { className: `badge ${tone}` }, text);

function cellOf({ ok, allowed, expected, outcome }) {
  if (ok) return badge(allowed ? "pass" : "", outcome);
  return badge("fail", `${outcome} ✕ should be ${expected ? "allowed" : "denied"}`);
}

const demoGrid = ({ scopes, rows }) =>
  table(["Caller", ...scopes], rows.map((row) => [row.caller, ...row.cells.map(cellOf)]));

function testNotice({ ok, topic, error }) {
  return notice(ok, ok ? `Saved. The broker took a test message on ${topic}.` : `Saved, but the test failed: ${error}`);
}

// The broker's state has a line of its own, which follows the server. This only tells how the save went.
function brokerNotice({ state }) {
  if (state === "failing") return notice(false, "Saved, but the broker did not take the connection.");
  if (state === "idle") return warning("Saved. Switch a kind of event on, or nothing is published.");
  return notice(true, "Saved.");
}

function summaryOf(form, result) {
  if (form.dataset.done) return fill(form.dataset.done, result);
  return result.summary ?? (forPeople(result.next) || "Saved.");
}

// report returns the elements that tell how a form's call went.
export function report(form, result) {
  if (result.status === 401) return [notice(false, signInAgain())];
  if (result.conflicts) return [showConflicts(form, result)];
  if (result.error) return [notice(false, withLabels(form, result.error), " ", forPeople(result.next))];
  if (result.test) return [testNotice(result.test)];
  if (result.broker) return [brokerNotice(result.broker)];
  if (result.announced === false) return [notice(false, "Nobody hears it, because events of the kind logs are off.")];

  const shown = [notice(result.ok, summaryOf(form, result))];
  if (result.warning) shown.push(warning(withLabels(form, result.warning)));
  if (result.skipped) {
    const link = make("a", { href: "/admin/events" }, "Events");
    shown.push(warning(`Skipped: ${result.skipped.join(", ")}. An import leaves the broker alone: set it under `, link, "."));
  }
  if (result.scopes && result.rows) shown.push(demoGrid(result));
  return shown;
}
