// A form marked data-expects tells the server what its viewer saw, so that it overwrites nobody else's edit.
import { make, notice } from "./dom.js";
import { fieldsIn, isChanged, labelOf, markDrafts, savedValue, setSavedValue, setShownValue } from "./fields.js";

export function expectedValues(form) {
  const changed = fieldsIn(form).filter(isChanged);
  return Object.fromEntries(changed.map((field) => [field.name, savedValue(field)]));
}

const version = (title, text) =>
  make("article", {}, make("p", { className: "aside" }, title), make("p", { className: "text" }, text));

// The panel may scroll a button under the pointer, where the second half of a double click on Save would land.
function onSingleClick(button, act) {
  button.addEventListener("click", (event) => {
    if (event.detail <= 1) act();
  });
}

// showConflicts draws both versions of each field. Save stays refused until the viewer has chosen one of its buttons.
export function showConflicts(form, { error, conflicts }) {
  const fieldOf = (conflict) => form.elements[conflict.field];
  const versions = conflicts.flatMap((conflict) => [
    version(`${labelOf(fieldOf(conflict))}, as they saved it`, conflict.saved),
    version(`${labelOf(fieldOf(conflict))}, as you sent it`, fieldOf(conflict).value),
  ]);
  const saveMine = make("button", { type: "button", id: "save-mine" }, "Save the form over theirs");
  const takeTheirs = make("button", { type: "button", id: "take-theirs" }, "Drop mine, keep theirs");
  const panel = make("div", { className: "conflict" },
    notice(false, `${error} Your draft is still in the form: add what you want of theirs to it, and choose below.`),
    versions,
    make("div", { className: "buttons" }, saveMine, takeTheirs));

  onSingleClick(saveMine, () => {
    for (const conflict of conflicts) setSavedValue(fieldOf(conflict), conflict.saved);
    document.getElementById(form.id).requestSubmit(); // a form with no draft left may have been drawn anew
  });
  onSingleClick(takeTheirs, () => {
    for (const conflict of conflicts) {
      setSavedValue(fieldOf(conflict), conflict.saved);
      setShownValue(fieldOf(conflict), conflict.saved);
    }
    markDrafts();
    panel.remove();
  });
  return panel;
}
