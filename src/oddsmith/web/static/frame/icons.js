// Line icons, on a grid of 20.

import { button, h } from "../lib/dom.js";

const PATHS = {
  undo: "M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H8",
  redo: "m13 4 4 4-4 4M17 8H8a4.5 4.5 0 0 0 0 9h4",
  moon: "M16.5 12A7 7 0 0 1 8 3.5 7 7 0 1 0 16.5 12Z",
  sun: "M10 6.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7ZM10 1.5v2M10 16.5v2M1.5 10h2M16.5 10h2M4 4l1.4 1.4M14.6 14.6 16 16M4 16l1.4-1.4M14.6 5.4 16 4",
  cross: "m5 5 10 10M15 5 5 15",
  plus: "M10 4v12M4 10h12",
  more: "M4 10h.5M9.75 10h.5M15.5 10h.5",
};

export const icon = (name) =>
  h(
    "svg.icon",
    { class: name, viewBox: "0 0 20 20", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );

export function iconButton(name, label, onclick, props = {}) {
  return button(icon(name), onclick, "bare", { "aria-label": label, title: label, ...props });
}
