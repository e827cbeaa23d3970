// make builds an element. Text becomes text nodes, so nothing is ever read as markup.
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const notice = (ok, ...children) => make("p", { className: `notice ${ok ? "pass" : "fail"}` }, ...children);

export const warning = (...children) => make("p", { className: "notice warn" }, ...children);

export function table(headings, rows) {
  return make("div", { className: "scroll" }, make("table", { className: "grid" },
    make("thead", {}, make("tr", {}, headings.map((heading) => make("th", {}, heading)))),
    make("tbody", {}, rows.map((cells) => make("tr", {}, cells.map((cell) => make("td", {}, cell)))))));
}

// copyButton falls back on selecting the text: over plain HTTP a page has no clipboard.
export function copyButton(source) {
  const button = make("button", { type: "button", className: "copy" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(source);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  return button;
}
