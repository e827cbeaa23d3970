// The server never sends a saved password to another broker. So when the address changes, the form asks for one.
import { notice } from "./dom.js";
import { isChanged } from "./fields.js";

function asksForPassword(event) {
  const form = event.target;
  if (form.id !== "mqtt" || !("hasPassword" in form.dataset)) return;
  const { url, password } = form.elements;
  const noPassword = document.getElementById("no-password");
  const isMoving = isChanged(url) && url.value.trim() !== "";
  if (!isMoving || password.value !== "" || noPassword.control.checked) return;

  event.preventDefault();
  event.stopPropagation();
  noPassword.hidden = false;
  password.placeholder = "The new broker's";
  password.focus();
  const request = "Nothing is saved yet. The saved password is never sent to another broker, so type the password again.";
  form.closest("section").querySelector("output").replaceChildren(notice(false, request));
}

document.addEventListener("submit", asksForPassword, { capture: true });
