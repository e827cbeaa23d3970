// What every page does. A form marked data-tool or data-chore is sent with the viewer's sign-in.
import { expectedValues } from "./conflicts.js";
import { copyButton, make, notice, warning } from "./dom.js";
import {
  discardDraft, fieldsIn, hasDraft, markDrafts, savedValue, setSavedValue, setShownValue, shownValue,
} from "./fields.js";
import { pointAt, submit } from "./forms.js";
import { markOutdated, refresh } from "./live.js";
import { callTool, post, signedIn } from "./mcp.js";
import { report } from "./report.js";
import { keepSecrets } from "./secrets.js";

// settle ends the draft that was sent, and keeps whatever was typed while the call was under way.
// A form that follows the server goes on showing what it saved, but for fields marked data-transient. Others are emptied.
function settle(form, sentValues) {
  const followsServer = form.closest("[data-live]") !== null;
  for (const [field, sent] of sentValues) {
    if (followsServer && !("transient" in field.dataset)) setSavedValue(field, sent);
    else if (shownValue(field) === sent) setShownValue(field, savedValue(field));
  }
  for (const chooser of form.querySelectorAll("[type=file]")) chooser.value = "";
  markOutdated(form);
}

// discardReplaced drops the drafts in the forms that data-replaces names, so that they show what now holds.
function discardReplaced(form) {
  const ids = form.dataset.replaces?.split(" ") ?? [];
  const drafts = ids.map((id) => document.getElementById(id)).filter(hasDraft);
  drafts.forEach(discardDraft);
  return drafts.length > 0 && warning("The unsaved changes above were dropped. The forms show what holds now.");
}

async function send(form, args, output) {
  const { tool, chore, then } = form.dataset;
  if ("changes" in form.dataset && !hasDraft(form)) return notice(true, "Nothing was changed.");
  if ("expects" in form.dataset) args.expected = expectedValues(form);
  const sentValues = new Map(fieldsIn(form).map((field) => [field, shownValue(field)]));

  const call = tool ? callTool(form, tool, args, signedIn()) : post(`/admin/api/${chore}`, args, signedIn());
  const result = await call;
  const shown = report(form, result);
  if (result.error) {
    pointAt(form, result.error);
  } else if (then) {
    location.assign(then);
  } else {
    keepSecrets(output, result);
    settle(form, sentValues);
    shown.push(discardReplaced(form));
    await refresh();
    markDrafts();
    if (hasDraft(form)) shown.push(warning("What you typed since then is still in the form, and is not saved yet."));
  }
  return shown;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const { tool, chore, ask } = form.dataset;
  if (!tool && !chore) return;
  event.preventDefault();
  if (ask && !confirm(ask)) return;
  const output = form.closest("section").querySelector("output");
  submit(form, output, (args) => send(form, args, output));
});

document.addEventListener("input", markDrafts);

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
