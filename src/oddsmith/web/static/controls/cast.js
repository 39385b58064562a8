// The cast of abilities: rows to edit, or the file that the server was started with.

import { button, h } from "../lib/dom.js";
import { focusOn } from "../lib/screen.js";
import { setup } from "../lib/server.js";
import { newId } from "../lib/values.js";
import { OWN_DICE, parameterNames, templateOf } from "../work/casts.js";
import { current, part } from "../work/items.js";
import { addButton, box, group, hint, menu, removeAt, row, section, tick } from "./fields.js";
import { loadInto, picker } from "./picker.js";

/** Each ability's key and name. Only the server knows those of a served file. */
export function members({ served, cast }, offers) {
  if (served) return (offers.names ?? []).map((name) => [name, name]);
  return cast.map(({ key, name }, at) => [key, name || `Ability ${at + 1}`]);
}

export const nameAt = ({ served, cast }, key) =>
  served ? key : (cast.find((each) => each.key === key)?.name ?? "");

export function castSection(offers) {
  const item = current("cast");
  return section(
    picker("cast", "Cast"),
    item.served ? served(item, offers.dials) : editor(part(item).at("cast")),
  );
}

/** `dials` has the file's own value for each parameter, such as owl.bonus. */
function served(item, dials = {}) {
  const settings = part(item).at("settings");
  const names = Object.keys({ ...dials, ...item.settings });
  const dial = (name) => box(settings.at(name), { label: name, placeholder: dials[name] });
  return group(
    hint(`The cast is ${item.served}. Save it, and this page follows.`),
    h("div.pairs", { "data-path": settings.path }, names.map(dial)),
    names.length > 0 &&
      hint("A value typed here is tried in place of the file's, which is not changed."),
    Object.values(item.settings).some(Boolean) &&
      button("Use the file's values", () => settings.set({}, "clearing the changes")),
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
