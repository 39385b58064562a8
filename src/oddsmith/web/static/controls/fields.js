// Ordinary controls. Each shows and sets one part of an item, and is labelled as the server's
// advice will name it.

import { button, h } from "../lib/dom.js";
import { focusOn } from "../lib/screen.js";
import { setup } from "../lib/server.js";
import { place } from "../frame/address.js";
import { icon, iconButton } from "../frame/icons.js";
import { say } from "../frame/toast.js";

export const labelOf = (part) => setup.labels[place.view.id][part.path] ?? part.path;
export const hint = (words) => words && h("small.hint", words);
export const row = (...controls) => h("div.row", controls);
export const group = (...controls) => h("div.group", controls);
export const section = (...controls) => h("section.group", controls);

/** What is folded away starts blank. If any of it is set it bears on the answer, so the fold says so. */
export function fold(title, ...controls) {
  const body = group(controls);
  return h("details.fold", h("summary", title, isSet(body) && h("b.badge", "In use")), body);
}

const isSet = (node) =>
  ["input", "select"].includes(node?.tag)
    ? Boolean(node.props.checked ?? node.props.value)
    : node?.children?.some(isSet);

const PLAIN = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };

/** A box with no label of its own. `suggest` is a list to pick from while typing. */
export function input(part, { suggest, ...props } = {}) {
  const list = suggest?.length ? `list-${part.path}` : null;
  const oninput = ({ target }) => part.set(target.value);
  return [
    h("input", {
      ...PLAIN,
      "data-path": part.path,
      value: part.value ?? "",
      list,
      oninput,
      ...props,
    }),
    list &&
      h(
        "datalist",
        { id: list },
        suggest.map((value) => h("option", { value })),
      ),
  ];
}

function labelled(label, control, help) {
  return h("div.field", h("label", h("span", label), control), hint(help));
}

export function box(part, { label = labelOf(part), help, ...props } = {}) {
  return labelled(label, input(part, props), help);
}

export const numberBox = (part, props) => box(part, { inputmode: "numeric", ...props });

/** `choices` are pairs of a value and its words. */
export function select(part, choices, props = {}) {
  const value = part.value ?? "";
  const isKnown = choices.some(([each]) => each === value);
  return h(
    "select",
    {
      "data-path": part.path,
      value: isKnown ? value : "",
      onchange: ({ target }) => part.set(target.value, "a choice"),
      ...props,
    },
    (isKnown ? choices : [["", "Choose…"], ...choices]).map(([value, words]) =>
      h("option", { value }, words),
    ),
  );
}

export const menu = (part, choices, { label = labelOf(part), help } = {}) =>
  labelled(label, select(part, choices, { "aria-label": label }), help);

export function tick(part, label = labelOf(part)) {
  const onchange = ({ target }) => part.set(target.checked, `"${label}"`);
  return h(
    "label.tick",
    h("input", {
      type: "checkbox",
      "data-path": part.path,
      checked: Boolean(part.value),
      onchange,
    }),
    label,
  );
}

export function segments(part, legend, choices) {
  const option = ([value, words]) =>
    h(
      "label",
      h("input", {
        type: "radio",
        name: part.path,
        checked: part.value === value,
        onchange: () => part.set(value, "a choice"),
      }),
      h("span", words),
    );
  return h("fieldset", h("legend", legend), h("div.segments", choices.map(option)));
}

export const addButton = (words, onclick, props) =>
  button([icon("plus"), words], onclick, "link", props);

export function append(part, entry, label = "adding a row") {
  part.set([...part.value, entry], label);
  focusOn(`${part.path}.${part.value.length}`);
}

export function removeAt(part, at, what) {
  part.set(part.value.toSpliced(at, 1), `removing ${what}`);
  say(`Removed ${what}.`, { undoable: true });
  focusOn(part.path);
}

/** Rows of boxes. Each column has a `title`, perhaps a `width`, and the props of its box. */
export function rows(part, columns, { label = labelOf(part), adds = "Add a row", help } = {}) {
  const widths = `grid-template-columns: ${columns.map(({ width = 1 }) => `minmax(0, ${width}fr)`).join(" ")} auto`;
  const cell =
    (at) =>
    ({ title, width, ...props }, column) =>
      input(part.at(at).at(column), { "aria-label": `${title}, row ${at + 1}`, ...props });
  const line = (_, at) =>
    h(
      "div.line",
      { style: widths, "data-path": `${part.path}.${at}` },
      columns.map(cell(at)),
      iconButton("cross", `Remove row ${at + 1} of ${label}`, () => removeAt(part, at, "a row")),
    );
  const titles = h(
    "div.line.titles",
    { style: widths, "aria-hidden": true },
    columns.map(({ title }) => h("span", title)),
    h("span"),
  );
  return listOf(
    part,
    label,
    [part.value.length > 0 && titles, part.value.map(line)],
    addButton(adds, () =>
      append(
        part,
        columns.map(() => ""),
      ),
    ),
    help,
  );
}

/** A box for each entry, so that an entry can hold commas. */
export function list(part, { label = labelOf(part), adds = "Add one", help, ...props } = {}) {
  const line = (_, at) =>
    h(
      "div.line",
      input(part.at(at), { "aria-label": `${label}, ${at + 1}`, ...props }),
      iconButton("cross", `Remove entry ${at + 1} of ${label}`, () => removeAt(part, at, "a row")),
    );
  return listOf(
    part,
    label,
    part.value.map(line),
    addButton(adds, () => append(part, "")),
    help,
  );
}

export function listOf(part, label, lines, adder, help) {
  return h(
    "fieldset.rows",
    { "data-path": part.path },
    h("legend", label),
    h("div.lines", lines),
    hint(help),
    adder,
  );
}

export const percentiles = (item) =>
  list(item.at("percentile"), {
    adds: "Add a percentile",
    placeholder: "90",
    inputmode: "decimal",
  });

export const sampling = (item) =>
  row(
    numberBox(item.at("simulate"), { placeholder: "solve it" }),
    numberBox(item.at("seed"), { placeholder: "0" }),
  );

export const chances = (item) =>
  segments(item.at("chart"), "Show the chance of", [
    ["exactly", "Exactly"],
    ["at_least", "At least"],
    ["at_most", "At most"],
  ]);

export function vary(item, names, help) {
  const columns = [
    { title: "Setting", width: 2.4, suggest: names },
    { title: "From" },
    { title: "To" },
    { title: "Step" },
  ];
  return rows(item.at("sweep"), columns, { adds: "Add a range", help });
}
