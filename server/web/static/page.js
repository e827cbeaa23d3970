// What every page does. A form marked data-tool or data-chore is sent with the viewer's sign-in.
import { copyButton, make, notice, secret, table } from "./dom.js";
import { pointAt, submit } from "./forms.js";
import { refresh, signInAgain } from "./live.js";
import { callTool, post, signedIn } from "./mcp.js";

// A tool's next step speaks to a model. A person gets it only where it names no call to make.
const forPeople = (next = "") => (/\b(call|retry|pass)\b|\w_\w/i.test(next) ? "" : next);

// fill puts a result's values into a text such as "{ticket.id} is open."
const fill = (text, result) => text.replace(/\{([\w.]+)\}/g, (_, path) => path.split(".").reduce((inner, name) => inner?.[name], result) ?? "");

function cellOf(cell) {
  const mark = cell.ok ? "" : cell.expected ? " ✕ should be allowed" : " ✕ should be denied";
  return make("span", { className: `badge ${cell.ok ? (cell.allowed ? "pass" : "") : "fail"}` }, cell.outcome + mark);
}

function report(form, result) {
  if (result.status === 401) return notice(false, signInAgain());
  if (result.error) return notice(false, result.error, " ", forPeople(result.next));
  if (result.test) return notice(result.test.ok, result.test.ok ? `Saved. The broker took a test message on ${result.test.topic}.` : `Saved, but the test failed: ${result.test.error}`);
  if (result.announced === false) return notice(false, "Nobody hears it, because events of the kind logs are off.");
  const shown = [notice(result.ok, form.dataset.done ? fill(form.dataset.done, result) : (result.summary ?? (forPeople(result.next) || "Saved.")))];
  if (result.key) shown.push(secret(result.key));
  if (result.scopes && result.rows) shown.push(table(["Caller", ...result.scopes], result.rows.map((row) => [row.caller, ...row.cells.map(cellOf)])));
  if (result.accounts) {
    const once = (text) => (text ? secret(text) : "as before");
    shown.push(table(["User", "Scope", "Password", "Key, shown once"], result.accounts.map((a) => [a.name, a.scope, once(a.password), once(a.key)])));
  }
  return shown;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const { tool, chore, ask, then } = form.dataset;
  if (!tool && !chore) return;
  event.preventDefault();
  if (ask && !confirm(ask)) return;
  submit(form, form.closest("section").querySelector("output"), async (args) => {
    if ("changes" in form.dataset && Object.keys(args).length === 0) return notice(true, "Nothing was changed.");
    const result = await (tool ? callTool(tool, args, signedIn()) : post(`/admin/api/${chore}`, args, signedIn()));
    if (result.error) {
      pointAt(form, result.error);
    } else if (then) {
      location.assign(then);
    } else {
      await refresh(form);
      HTMLFormElement.prototype.reset.call(form);
    }
    return report(form, result);
  });
});

document.addEventListener("change", async ({ target }) => {
  if (target.dataset.fills && target.files.length) target.form.elements[target.dataset.fills].value = await target.files[0].slice(0, 1 << 20).text();
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.download) return;
  const file = new Blob([document.getElementById(target.dataset.download).textContent, "\n"], { type: "application/json" });
  make("a", { href: URL.createObjectURL(file), download: target.dataset.name }).click();
});

for (const block of document.querySelectorAll("pre[data-copy]")) {
  const frame = make("div", { className: "snippet" });
  block.replaceWith(frame);
  frame.append(block, copyButton(block));
}

// A secret that was shown once must not come back with the Back button.
addEventListener("pagehide", () => document.querySelectorAll("output").forEach((output) => output.replaceChildren()));
