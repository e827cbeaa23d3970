import { notice } from "./dom.js";

export function isChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.type === "select-one") return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
  if (field.type === "fieldset") return [...field.elements].some(isChanged);
  // A field drops line ends, or the CR in them, from what it was given. That is no change of the viewer's.
  const dropped = field.type === "textarea" ? /\r(?=\n)/g : /[\r\n]/g;
  return field.type !== "file" && field.defaultValue !== undefined && field.value !== field.defaultValue.replace(dropped, "");
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "fieldset") {
    const ticked = [...field.elements].filter((box) => box.checked).map((box) => box.value);
    return ticked.length || field.dataset.list === "always" ? ticked : undefined;
  }
  if (field.value === "") return undefined;
  if (field.type === "number") return field.valueAsNumber;
  if ("words" in field.dataset) return field.value.split(",").map((word) => word.trim()).filter(Boolean);
  if (!("json" in field.dataset)) return field.value === '""' ? "" : field.value;
  try {
    return JSON.parse(field.value.trim());
  } catch (error) {
    throw new Error(`${field.name} is not valid JSON: ${error.message}`);
  }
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

// pointAt takes the viewer to the field that an error names.
export function pointAt(form, error = "") {
  const named = [...form.elements].find((field) => field.name && field.type !== "hidden" && error.split(/[\s:,]/).includes(field.name));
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
    output.replaceChildren(notice(false, error.message));
    pointAt(form, error.message);
  }
  form.ariaBusy = "false";
  output.scrollIntoView({ block: "nearest" });
}
