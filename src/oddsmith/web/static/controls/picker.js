// Chooses among the items of a kind, and names, copies, saves, loads and removes them.

import { button, h } from "../lib/dom.js";
import { chooseFiles } from "../lib/files.js";
import { focusOn, repaint } from "../lib/screen.js";
import { iconButton } from "../frame/icons.js";
import { say, trying } from "../frame/toast.js";
import { choose } from "../work/choices.js";
import { examples } from "../work/examples.js";
import {
  add,
  addExample,
  current,
  edit,
  fieldsOf,
  isExample,
  own,
  remove,
  titleOf,
} from "../work/items.js";
import { KINDS } from "../work/kinds.js";
import { hasPlainFile, load, savePlain, saveWork } from "../work/transfer.js";
import { box, group } from "./fields.js";

let opened = null; // the item whose tools are showing

export function removeItem(item) {
  remove(item);
  say(`Removed ${titleOf(item)}.`, { undoable: true });
}

export const loadInto = (kind, options) =>
  trying(async () => load(await chooseFiles(options), kind));

/** `onPick` is told of each item that is chosen or made here. */
export function picker(kind, label, { item = current(kind), onPick = () => {} } = {}) {
  const { noun } = KINDS[kind];
  const names = examples()[kind].map(({ name }) => name);
  const isOpen = opened === item.id;
  const onchange = ({ target: { value } }) => {
    if (value.startsWith("example ")) addExample(kind, value.split(" ")[1]);
    else choose(kind, value);
    onPick(current(kind));
  };
  const value = item.removed
    ? ""
    : isExample(item)
      ? `example ${names.indexOf(item.name)}`
      : item.id;
  const option = (value, words) => h("option", { value }, words);
  return h(
    "div.picker",
    h(
      "div.line",
      h(
        "label.field",
        h("span", label, isExample(item) && h("b.badge", { "aria-hidden": true }, "Example")),
        h(
          "select",
          { value, onchange, "aria-label": label },
          item.removed && option("", "Choose…"),
          own(kind).length > 0 &&
            h(
              "optgroup",
              { label: "Yours" },
              own(kind).map((each) => option(each.id, titleOf(each))),
            ),
          h(
            "optgroup",
            { label: "Examples" },
            names.map((name, at) => option(`example ${at}`, name)),
          ),
        ),
      ),
      iconButton("plus", `New ${noun}`, () =>
        onPick(add(kind, kind === "tally" ? { die: item.die } : {})),
      ),
      iconButton(
        "more",
        `Name, copy, download or load a ${noun}`,
        () => repaint((opened = isOpen ? null : item.id)),
        { "aria-expanded": isOpen },
      ),
    ),
    isOpen && tools(item, onPick),
  );
}

function tools(item, onPick) {
  const { kind } = item;
  const rename = (name) => edit(item, { name, origin: "" }, "renaming", `${item.id} name`);
  const name = { path: `name-${item.id}`, value: item.name, set: rename };
  const copy = () => {
    const made = add(kind, { ...fieldsOf(item), name: `${titleOf(item)} (copy)` });
    onPick(made);
    opened = made.id;
    focusOn(`name-${made.id}`);
  };
  const loadHere = trying(async () => {
    await load(await chooseFiles(), kind);
    onPick(current(kind));
  });
  return h(
    "div.tray",
    group(
      !isExample(item) &&
        box(name, {
          label: `Name of this ${KINDS[kind].noun}`,
          placeholder: titleOf({ ...item, name: "" }),
        }),
      h(
        "div.buttons",
        button("Make a copy", copy),
        button(
          "Download",
          trying(() => (hasPlainFile(item) ? savePlain(item) : saveWork([item]))),
        ),
        button("Load a file", loadHere),
        !isExample(item) && !item.served && button("Remove", () => removeItem(item)),
      ),
    ),
  );
}
