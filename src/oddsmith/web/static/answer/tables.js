// On a phone no figure may hide off the screen. A table that is too wide gives up its bars, and if
// that is not enough, each row becomes a card.

const NARROW = 600;

const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

export function fitTables(element) {
  for (const box of element.querySelectorAll(".scroll")) {
    box.classList.remove("tight", "stacked");
    if (overflows(box)) box.classList.add("tight");
    if (overflows(box) && element.clientWidth < NARROW) stack(box);
  }
  for (const box of element.querySelectorAll(".scroll, pre")) {
    if (overflows(box))
      box.tabIndex = 0; // so that arrow keys can scroll it
    else box.removeAttribute("tabindex");
  }
}

function stack(box) {
  const headers = [...box.querySelectorAll("thead th")].map((cell) => cell.textContent);
  box.classList.add("stacked");
  for (const row of box.querySelectorAll("tbody tr")) {
    [...row.cells].forEach((cell, at) => (cell.dataset.label = headers[at] ?? ""));
  }
}
