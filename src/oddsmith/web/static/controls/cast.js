// The cast of abilities: rows to edit, or the file that the server was started with.

import { button, h } from "../lib/dom.js";
import { focusOn } from "../lib/screen.js";
import { setup } from "../lib/server.js";
import { newId } from "../lib/values.js";
import { OWN_DICE, parameterNames, templateOf } from "../work/casts.js";
import { current, edit, part } from "../work/items.js";
import { addButton, box, group, hint, menu, removeAt, row, section, tick } from "./fields.js";
import { loadInto, picker } from "./picker.js";

/** Each ability's key and name. Only the server knows those of a served file. */
export function members({ served, cast }, offers) {
  if (served) return (offers.names ?? []).map((name) => [name, name]);
  return cast.map(({ key, name }, at) => [key, name || `Ability ${at + 1}`]);
}

export const nameAt = ({ served, cast }, key) =>
  served ? key : (cast.find((each) => each.key === key)?.name ?? "");

export function castSection() {
  const item = current("cast");
  return section(
    picker("cast", "Cast"),
    item.served ? served(item) : editor(part(item).at("cast")),
  );
}

function served(item) {
  const changes = Object.entries(item.settings).map(([name, value]) => `${name} = ${value}`);
  return group(
    hint(`The cast is ${item.served}. Save it, and this page follows.`),
    changes.length > 0 &&
      h(
        "p.file",
        { "data-path": "settings" },
        h("b", changes.join(", ")),
        hint("These are tried in place of the file's own values. The file is not changed."),
        button("Use the file's values", () => edit(item, { settings: {} }, "clearing the changes")),
      ),
  );
}

function editor(cast) {
  const add = () => {
    const blank = {
      key: newId(),
      name: "",
      rule: "add bonus",
      dice: "",
      parameters: {},
      strays: [],
      outermost: false,
    };
    cast.set([...cast.value, blank], "adding an ability");
    focusOn(`cast.${cast.value.length}.name`);
  };
  return h(
    "div",
    { "data-path": "cast" },
    h(
      "div.cast",
      cast.value.map((_, at) => ability(cast, at)),
    ),
    h(
      "div.buttons",
      addButton("Add an ability", add),
      button("Load a spreadsheet", loadInto("cast"), "link"),
    ),
  );
}

function ability(cast, at) {
  const own = cast.at(at);
  const { key, name, rule, dice, parameters } = own.value;
  const template = templateOf(own.value);
  const names = parameterNames(own.value);
  const values = names
    .filter((each) => parameters[each])
    .map((each) => `${each} ${parameters[each]}`);
  const rules = [...Object.keys(setup.templates), OWN_DICE].map((each) => [each, each]);
  const setting = (each) => {
    const {
      help = template && "This rule has no such setting. Clear it.",
      usual,
      example,
    } = template?.parameters[each] ?? {};
    return box(own.at("parameters").at(each), {
      label: each,
      help,
      placeholder: usual ?? (example && `e.g. ${example}`),
    });
  };
  return h(
    "details",
    { key, name: "ability" },
    h(
      "summary",
      h("b", name || `Ability ${at + 1}`),
      h("span", [template ? rule : dice, ...values].join(" · ")),
    ),
    h(
      "div.group",
      { "data-path": own.path },
      row(
        box(own.at("name"), { label: "Name" }),
        menu(own.at("rule", "kind"), rules, { label: "Rule" }),
      ),
      hint(
        template?.help ??
          "Dice in place of the usual roll, or a formula: if gap >= 3 then roll+2 else roll",
      ),
      !template && box(own.at("dice", "rule"), { label: "Dice", placeholder: "e.g. 2d4" }),
      h("div.pairs", names.map(setting)),
      h(
        "div.spread",
        tick(own.at("outermost"), "Always on top in a team"),
        button("Remove", () => removeAt(cast, at, name || "an ability"), "link"),
      ),
    ),
  );
}
