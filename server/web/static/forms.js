// Turns a form into a call's arguments, and sends it once at a time.
import { notice } from "./dom.js";
import { isChanged, labelOf } from "./fields.js";

function parseJSON(field) {
  try {
    return JSON.parse(field.value.trim());
  } catch (error) {
    throw new Error(`${field.name} is not valid JSON: ${error.message}`);
  }
}

// A list is typed as words with commas between, or as JSON.
function parseList(field) {
  const typed = field.value.trim();
  if (typed.startsWith("[")) return parseJSON(field);
  if (typed === '""') return [];
  return typed.split(",").map((word) => word.trim()).filter(Boolean);
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "fieldset") {
    const ticked = [...field.elements].filter((box) => box.checked).map((box) => box.value);
    return ticked.length || field.dataset.list === "always" ? ticked : undefined;
  }
  if (field.value === "") return undefined;
  if (field.type === "number") return field.valueAsNumber;
  if ("words" in field.dataset) return parseList(field);
  if ("json" in field.dataset) return parseJSON(field);
  return field.value === '""' ? "" : field.value;
}

// collect turns a form into arguments; a name such as a.b nests. Empty fields are left out,
// or in a form marked data-changes those that were not changed.
export function collect(form) {
  const args = {};
  const changesOnly = "changes" in form.dataset;
  for (const field of form.elements) {
    if (!field.name || field.disabled || (changesOnly && field.type !== "hidden" && !isChanged(field))) continue;
    const value = valueOf(field) ?? (changesOnly ? "" : undefined);
    if (value === undefined) continue;
    const path = field.name.split(".");
    path.slice(0, -1).reduce((inner, name) => (inner[name] ??= {}), args)[path.at(-1)] = value;
  }
  return args;
}

const visibleFields = (form) => [...form.elements].filter((field) => field.name && field.type !== "hidden");

// withLabels puts a field's label where the server's message has its API name. A name that is also a plain word,
// such as "body", counts only at the start. Quoted text is the viewer's own, and is left alone.
export function withLabels(form, message) {
  return message.replace(/"(?:[^"\\]|\\.)*"|\w+(?:\.\w+)*/g, (word, offset) => {
    const field = visibleFields(form).find(({ name }) => name === word);
    const isPlainWord = /^[a-z]+$/.test(word);
    if (!field || (isPlainWord && offset > 0)) return word;
    return labelOf(field).startsWith(word) ? word : `“${labelOf(field)}”`; // a generated form shows the API names
  });
}

// pointAt takes the viewer to the field that an error names.
export function pointAt(form, error = "") {
  const words = error.split(/[\s:,]/);
  const named = visibleFields(form).find((field) => words.includes(field.name));
  named?.setAttribute("aria-invalid", "true");
  named?.focus();
}

// submit runs a form's work once at a time, and shows what it returns, or why it failed.
export async function submit(form, output, work) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  for (const field of form.elements) field.removeAttribute("aria-invalid");
  try {
    output.replaceChildren(...[await work(collect(form))].flat().filter(Boolean));
  } catch (error) {
    output.replaceChildren(notice(false, withLabels(form, error.message)));
    pointAt(form, error.message);
  }
  form.ariaBusy = "false";
  const isTyping = form.contains(document.activeElement) && document.activeElement.type === "textarea";
  if (!isTyping) output.scrollIntoView({ block: "nearest" });
}
