// Luck: randomizers compared, tuned and shipped.

import { button, h } from "../lib/dom.js";
import { download } from "../lib/files.js";
import { action } from "../answer/pane.js";
import { strips } from "../answer/strips.js";
import {
  addButton,
  box,
  fold,
  group,
  hint,
  list,
  menu,
  numberBox,
  percentiles,
  removeAt,
  row,
  rows,
  tick,
  vary,
} from "../controls/fields.js";
import { picker } from "../controls/picker.js";
import { randomizer } from "../controls/randomizer.js";
import { go } from "../frame/address.js";
import { choose } from "../work/choices.js";
import { step } from "../work/history.js";
import { add, all, current, edit, fieldsOf, isExample, itemAt, keep, part } from "../work/items.js";
import { fromSpec, settingsOf } from "../work/specs.js";

const LANGUAGES = [
  ["csharp", "C# (Unity)"],
  ["gdscript", "GDScript (Godot)"],
  ["js", "JavaScript"],
  ["lua", "Lua"],
  ["c", "C"],
];

const compared = () => current("forecast").specs.map((id) => itemAt(id, "randomizer"));

function playerBase() {
  const own = part(current("players"));
  return row(
    numberBox(own.at("players")),
    box(own.at("per_hour"), { inputmode: "decimal" }),
    box(own.at("hours"), { inputmode: "decimal" }),
  );
}

function changingOdds() {
  const own = part(current("players"));
  const columns = [
    { title: "Input", suggest: ["rate", "target"], placeholder: "rate" },
    { title: "Values", width: 2, placeholder: "e.g. 10%,50%" },
  ];
  return group(
    rows(own.at("inputs"), columns, {
      adds: "Add an input",
      help: "For odds that differ from one try to the next.",
    }),
    own.value.inputs.length > 0 && tick(own.at("in_turn")),
  );
}

function playersFields() {
  const fields = fieldsOf(current("players"));
  return { ...fields, in_turn: fields.in_turn && fields.inputs.length > 0 };
}

export const streaks = {
  id: "streaks",
  tab: "Luck",
  title: "How will the luck feel?",
  kinds: ["forecast", "players"],
  items: () => [...compared(), current("forecast"), current("players")],
  question: () => ({
    ...fieldsOf(current("forecast")),
    ...playersFields(),
    specs: compared().map(fieldsOf),
  }),
  form(offers) {
    const own = part(current("forecast"));
    const specs = own.at("specs");
    const card = (item, at) =>
      h(
        "div.card",
        { "data-path": `specs.${at}` },
        picker("randomizer", `Randomizer ${at + 1}`, {
          item,
          onPick: ({ id }) => specs.at(at).set(id, "a choice"),
        }),
        randomizer(item, at),
        specs.value.length > 1 &&
          button("Leave out", () => removeAt(specs, at, "it from the comparison"), "link corner"),
      );
    const another = () =>
      step("adding a randomizer", () => {
        const rate = compared().find(({ settings }) => settings.rate)?.settings.rate ?? "";
        specs.set([...specs.value, add("randomizer", { family: "prd", settings: { rate } }).id]);
      });
    const settings = new Set(["rate", ...compared().flatMap(({ family }) => settingsOf(family))]);
    return [
      row(
        numberBox(own.at("run"), { help: "The losing run that frustrates a player." }),
        numberBox(own.at("hits"), { placeholder: "1", help: "To count the tries that they take." }),
      ),
      playerBase(),
      offers.items?.length > 0 &&
        list(own.at("hit"), { adds: "Add an item", suggest: offers.items }),
      h("div.group", { "data-path": "specs" }, compared().map(card)),
      addButton("Add a randomizer", another),
      h(
        "div.folds",
        fold(
          "More options",
          row(box(own.at("price")), box(own.at("damage"), { placeholder: "numbered cards" })),
          changingOdds(),
          vary(own, [...settings]),
          percentiles(own),
          tick(own.at("shortcut")),
        ),
      ),
    ];
  },
  extras: (answer) =>
    strips(answer, (at) => {
      choose("randomizer", compared()[at].id);
      go("export");
    }),
};

/** The randomizer just tuned is one item, which each tuning replaces until the person edits it. */
function useTuned(spec) {
  const last = all("randomizer").find(({ origin, removed }) => origin === "tuned" && !removed);
  const id = keep(last?.id, "randomizer", { ...fromSpec(spec), origin: "tuned" });
  choose("randomizer", id);
  return id;
}

export const tune = {
  id: "tune",
  tab: "Luck",
  title: "Which randomizer should I ship?",
  kinds: ["tuning", "players"],
  question: () => ({ ...fieldsOf(current("tuning")), ...playersFields() }),
  form() {
    const own = part(current("tuning"));
    return [
      box(own.at("rate"), { placeholder: "e.g. 25%" }),
      numberBox(own.at("longest"), { placeholder: "no cap" }),
      h(
        "fieldset",
        h("legend", "A budget of frustration"),
        row(
          box(own.at("frustrated"), { placeholder: "e.g. 1%" }),
          numberBox(own.at("run"), { placeholder: "e.g. 8" }),
        ),
        hint(
          "At most this many players may meet so long a run. Give a cap, a budget or both: all that you give must hold.",
        ),
      ),
      playerBase(),
      h("div.folds", fold("More options", changingOdds())),
    ];
  },
  answered({ answer }) {
    const isWanted = !isExample(current("tuning")) || current("randomizer").origin;
    if (answer?.tuned.length && isWanted) useTuned(answer.tuned[0]);
  },
  extras(answer) {
    const ship = (at) => {
      useTuned(answer.tuned[at]);
      go("export");
    };
    const compare = () =>
      step("comparing", () => {
        const forecast = current("forecast");
        const { id } = add("randomizer", fromSpec(answer.tuned[0]), { once: true });
        const others = compared()
          .filter((item) => !isExample(item) && item.id !== id)
          .map((item) => item.id);
        edit(forecast, { specs: [id, ...others], run: String(answer.run ?? forecast.run) });
        go("streaks");
      });
    return (
      answer.tuned.length > 0 && [
        h(
          "div.buttons",
          action("Ship the best", () => ship(0), "primary"),
          action("Compare it with mine", compare),
        ),
        strips(answer, ship),
      ]
    );
  },
};

export const ship = {
  id: "export",
  tab: "Luck",
  title: "Put it in your game",
  kinds: ["randomizer", "shipping"],
  question() {
    const { lang, class_name, namespace } = current("shipping");
    return { specs: [fieldsOf(current("randomizer"))], lang, name: class_name, namespace };
  },
  form() {
    const own = part(current("shipping"));
    return [
      picker("randomizer", "Randomizer"),
      randomizer(current("randomizer")),
      menu(own.at("lang"), LANGUAGES),
      row(
        box(own.at("class_name", "name"), { placeholder: "Luck" }),
        box(own.at("namespace"), { placeholder: "none" }),
      ),
    ];
  },
  extras: ({ filename, text }) => [
    h(
      "div.buttons",
      action(`Download ${filename}`, () => download(filename, text), "primary"),
    ),
    h("pre.source", { tabindex: 0, role: "region", "aria-label": filename }, text),
  ],
};
