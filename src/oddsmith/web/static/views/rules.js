// The rules in the served file, with a control for each argument.

import { h } from "../lib/dom.js";
import { setup } from "../lib/server.js";
import { box, fold, hint, menu, percentiles, rows, sampling, tick } from "../controls/fields.js";
import { parameters } from "../controls/parameters.js";
import { blankUntilEdited, current, fieldsOf, part } from "../work/items.js";

function chosenRule() {
  const { rule } = current("rules");
  return setup.rules?.includes(rule) ? rule : (setup.rules?.[0] ?? rule);
}

/** Each rule of each file keeps its own settings. */
const settings = () => blankUntilEdited("solving", `solving-${setup.file}:${chosenRule()}`);

export const solve = {
  id: "solve",
  tab: "Balance",
  title: "What is this rule worth?",
  kinds: ["rules"],
  items: () => [settings()],
  question: () => ({ rule: chosenRule(), ...fieldsOf(settings()) }),
  form(offers) {
    const own = part(settings());
    const names = setup.rules ?? [];
    const rule = { ...part(current("rules")).at("rule"), value: chosenRule() };
    const suggest = ["random", "best", ...names.map((name) => `${setup.file}:${name}`)];
    const isRanged = offers.parameters?.some(([name]) => own.value.parameters[name]?.ranged);
    const lookUp = [
      { title: "Argument", suggest: offers.parameters?.map(([name]) => name) },
      { title: "Value" },
    ];
    return [
      menu(
        rule,
        names.map((name) => [name, name]),
      ),
      hint(`From ${setup.file}. Save it, and this page follows.`),
      parameters(own.at("parameters"), offers.parameters),
      isRanged && box(own.at("target")),
      h(
        "div.folds",
        fold(
          "How it is played",
          box(own.at("goal"), { placeholder: "if it has several" }),
          tick(own.at("minimize")),
          rows(
            own.at("policy"),
            [
              { title: "Option or policy", width: 2, suggest },
              { title: "Player", placeholder: "all" },
            ],
            { adds: "Add a policy" },
          ),
          box(own.at("rival"), { suggest, placeholder: "their best" }),
        ),
        fold(
          "More options",
          rows(own.at("at"), lookUp, { adds: "Add an argument" }),
          percentiles(own),
          sampling(own),
          tick(own.at("long_run")),
          tick(own.at("explain")),
          tick(own.at("exact")),
        ),
      ),
    ];
  },
};
