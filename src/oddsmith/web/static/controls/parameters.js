// A slider for each parameter, or a range of values to try.

import { button, h } from "../lib/dom.js";
import { box, input, row, tick } from "./fields.js";

const NUMBER = /^-?\d+(\.\d+)?%?$/;

/** `found` has each name with the value that it was written with, if any. */
export function parameters(part, found = []) {
  return (
    found.length > 0 &&
    h(
      "fieldset.parameters",
      { "data-path": part.path },
      h("legend", "Parameters"),
      found.map(([name, usual]) => parameter(part.at(name), name, usual)),
    )
  );
}

function parameter(part, name, usual) {
  const own = part.value ?? {};
  const value = own.value ?? usual ?? "";
  const change = (fields, label) => part.set({ ...own, ...fields }, label);
  if (usual === "True" || usual === "False") {
    const set = (isOn, label) => change({ value: isOn ? "True" : "False" }, label);
    return h("div.parameter", { key: name }, tick({ ...part, value: value === "True", set }, name));
  }
  const ends = rangeAround(value);
  const toggle = () => change({ ...ends, ...own, ranged: !own.ranged }, `the range of ${name}`);
  const isChanged = usual !== null && !own.ranged && value !== usual;
  return h(
    "div.parameter",
    { key: name },
    h(
      "div.top",
      h("b", name),
      isChanged && button(`Back to ${usual}`, () => part.set({}, `resetting ${name}`), "link"),
      button("Range", toggle, "chip", {
        "aria-pressed": Boolean(own.ranged),
        "aria-label": `Range of ${name}`,
      }),
    ),
    own.ranged ? range(part, name) : single(part, name, value, usual, change),
  );
}

function range(part, name) {
  const end = (key, label, placeholder) =>
    box(part.at(key), { label, placeholder, "aria-label": `${name} ${key}` });
  return h(
    "div",
    { key: "range", "data-path": part.path },
    row(end("from", "From"), end("to", "To"), end("step", "Step", "auto")),
  );
}

function single(part, name, value, usual, change) {
  // The slider's scale follows what was typed, and so stays still while it is dragged.
  const scale = scaleFor(part.value?.typed || usual || "1");
  const slide = ({ target }) => change({ value: target.value + scale.unit });
  const typed = { path: part.path, value, set: (text) => change({ value: text, typed: text }) };
  return h(
    "div.slider",
    scale &&
      h("input", {
        type: "range",
        ...scale.limits,
        value: String(parseFloat(value) || 0),
        "aria-label": `Slide ${name}`,
        oninput: slide,
      }),
    input(typed, { "aria-label": name, placeholder: usual }),
  );
}

function scaleFor(text) {
  if (!NUMBER.test(text)) return null;
  const size = parseFloat(text);
  const places = text.match(/\.(\d+)/)?.[1].length ?? 0;
  const unit = text.endsWith("%") ? "%" : "";
  const least = places ? 1 : 20;
  const max = unit ? Math.max(100, size) : Math.max(least, Math.ceil(2 * Math.abs(size)));
  return { unit, limits: { min: size < 0 ? -max : 0, max, step: 10 ** -places } };
}

function rangeAround(text) {
  if (text.endsWith("%")) return { from: "10%", to: "90%", step: "10%" };
  if (!/^-?\d+$/.test(text)) return { from: "", to: "", step: "" };
  const middle = Number(text);
  return {
    from: String(middle > 0 ? Math.max(1, middle - 5) : middle),
    to: String(middle + 5),
    step: "",
  };
}
