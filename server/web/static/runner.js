// Runs a tool from a form, as whoever the page's "Call as" form says, and shows the whole result.
import { make, notice } from "./dom.js";
import { pointAt, submit, withLabels } from "./forms.js";
import { callTool, signedIn } from "./mcp.js";
import { keepSecrets } from "./secrets.js";

const credential = document.getElementById("credential");
credential.addEventListener("submit", (event) => event.preventDefault());

function headers() {
  const { key, username, password, tenant, signedIn: useSignIn } = credential.elements;
  if (/[^\x20-\x7e]/.test(key.value.trim() + tenant.value.trim())) throw new Error("The key or the tenant has a character that none has. Copy it again.");
  const sent = tenant.value.trim() ? { "X-Tenant-Id": tenant.value.trim() } : {};
  if (key.value.trim()) return { ...sent, Authorization: `Bearer ${key.value.trim()}` };
  if (!username.value.trim()) return useSignIn?.checked ? { ...sent, ...signedIn() } : sent;
  const login = new TextEncoder().encode(`${username.value.trim()}:${password.value}`);
  return { ...sent, Authorization: `Basic ${btoa(String.fromCharCode(...login))}` };
}

function verdictOf(form, result) {
  if (result.ok) return "OK";
  const kind = result.denied ? `Denied, ${result.status}` : "Failed";
  return `${kind}: ${withLabels(form, result.error)}`;
}

export function runs(form, tool, output) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(form, output, async (args) => {
      const result = await callTool(form, tool, args, headers());
      pointAt(form, result.error);
      keepSecrets(output.closest("#runner") ?? output, result); // choosing another tool empties #runner
      const whole = make("pre", { tabIndex: 0 }, JSON.stringify(result, null, 2));
      return [notice(result.ok, verdictOf(form, result)), whole];
    });
  });
}

function marked(element, mark) {
  element.dataset[mark] = "";
  return element;
}

const choice = (name, values) => make("select", { name }, make("option", { value: "" }, "Not set"), values.map((value) => make("option", {}, value)));

function control(name, schema) {
  if (schema.enum) return choice(name, schema.enum);
  switch (schema.type) {
    case "boolean": return marked(choice(name, ["true", "false"]), "json");
    case "integer": return make("input", { name, type: "number" });
    case "number": return make("input", { name, type: "number", step: "any" });
    case "array": return marked(make("input", { name, placeholder: schema.items?.enum?.join(", ") ?? "a, b" }), "words");
    case "object": return marked(make("textarea", { name, rows: 1, placeholder: "{ JSON }", spellcheck: false }), "json");
  }
  return name === "body" ? make("textarea", { name, rows: 2 }) : make("input", { name, type: name === "password" ? "password" : "text", autocomplete: "off" });
}

function fields(schema, prefix = "") {
  return Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => inner.properties
    ? fields(inner, `${prefix}${name}.`)
    : make("label", {}, prefix + name + (schema.required?.includes(name) ? " (required)" : ""), control(prefix + name, inner), inner.description && make("small", {}, inner.description)));
}

// runner draws a form from a tool's input schema. The server judges it, so that its answer to a mistake can be seen too.
export function runner(tool, schema) {
  const inputs = fields(schema);
  const hint = inputs.length > 0 && make("span", { className: "aside" }, 'Empty fields are left out. For an empty text, type "".');
  const form = make("form", { className: "fields" }, inputs, make("div", { className: "wide buttons" }, make("button", { className: "primary" }, "Try"), hint));
  const output = make("output");
  runs(form, tool, output);
  return [form, output];
}
