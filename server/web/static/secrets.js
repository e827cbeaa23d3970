// The server shows a new key or password once, so the page keeps it until the viewer dismisses it.
import { copyButton, make, table } from "./dom.js";

function copyable(text) {
  if (!text) return "as before";
  const code = make("code", { className: "secret" }, text);
  return make("span", { className: "buttons" }, code, copyButton(code));
}

function keep(place, title, content) {
  const dismiss = make("button", { type: "button", className: "dismiss" }, "Dismiss");
  const panel = make("output", { className: "once" },
    make("div", { className: "title" }, make("h3", {}, title), dismiss),
    make("p", { className: "aside" }, "Copy it before you dismiss this or leave the page. It cannot be shown again."),
    content);
  dismiss.addEventListener("click", () => panel.remove());
  place.after(panel);
  panel.scrollIntoView({ block: "nearest" });
}

// keepSecrets puts the secrets of a result, if it has any, in a panel of their own that follows place.
export function keepSecrets(place, result) {
  if (result.key) keep(place, `The key “${result.label}”, ${result.id}`, copyable(result.key));
  if (result.accounts?.some(({ password, key }) => password || key)) {
    const rows = result.accounts.map(({ name, scope, password, key }) => [name, scope, copyable(password), copyable(key)]);
    keep(place, "The demo's logins and keys", table(["User", "Scope", "Password", "Key"], rows));
  }
}

// A secret must not come back with the Back button.
addEventListener("pagehide", () => {
  for (const panel of document.querySelectorAll("output.once")) panel.remove();
  for (const output of document.querySelectorAll("output")) output.replaceChildren();
});
