// A field has two values: the one on the screen, and the saved one that it was given. A draft is where they differ.

export const fieldsIn = (element) =>
  [...element.querySelectorAll("input:not([type=hidden], [type=file]), textarea, select")];

export const shownValue = (field) => (field.type === "checkbox" ? field.checked : field.value);

export function setShownValue(field, value) {
  if (shownValue(field) === value) return; // setting it would move the caret
  if (field.type === "checkbox") field.checked = value;
  else field.value = value;
}

export function savedValue(field) {
  if (field.type === "checkbox") return field.defaultChecked;
  if (field.type !== "select-one") return field.defaultValue;
  const options = [...field.options];
  return (options.find((option) => option.defaultSelected) ?? options[0]).value;
}

// setSavedValue leaves what is on the screen alone.
export function setSavedValue(field, value) {
  const shown = shownValue(field);
  if (field.type === "checkbox") {
    field.defaultChecked = value;
  } else if (field.type === "select-one") {
    for (const option of field.options) option.defaultSelected = option.value === value;
  } else {
    field.defaultValue = value;
  }
  setShownValue(field, shown);
}

export function isChanged(field) {
  const saved = savedValue(field);
  if (typeof saved === "boolean") return field.checked !== saved;
  // A field rewrites or drops the line ends in what it was given. That is no change of the viewer's.
  const asShown = field.type === "textarea" ? saved.replace(/\r\n?/g, "\n") : saved.replace(/[\r\n]/g, "");
  return field.value !== asShown;
}

export const hasDraft = (element) => fieldsIn(element).some(isChanged);

export function discardDraft(form) {
  for (const field of fieldsIn(form)) setShownValue(field, savedValue(field));
}

// markDrafts shows the note "Not saved yet" in each form that has a draft.
export function markDrafts() {
  for (const note of document.querySelectorAll("form .draft")) note.hidden = !hasDraft(note.closest("form"));
}

// labelOf is what the viewer knows a field as.
export function labelOf(field) {
  if (field.type === "fieldset") return field.querySelector("legend").textContent;
  if (field.ariaLabel) return field.ariaLabel;
  const words = [...(field.labels[0]?.childNodes ?? [])].find((node) => node.nodeType === Node.TEXT_NODE);
  return words?.textContent.trim() ?? field.name;
}
