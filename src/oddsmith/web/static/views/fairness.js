// Fairness: a die tested as it is rolled, from a file, or to a plan.

import { h } from "../lib/dom.js";
import { download, fileName } from "../lib/files.js";
import { ask } from "../lib/server.js";
import { counted } from "../lib/values.js";
import { asked } from "../answer/asking.js";
import { action } from "../answer/pane.js";
import { box, fold, list, menu, numberBox, row, rows, tick } from "../controls/fields.js";
import { pad } from "../controls/pad.js";
import { picker } from "../controls/picker.js";
import { readAfresh, reading } from "../controls/reading.js";
import { sheet } from "../controls/sheet.js";
import { go } from "../frame/address.js";
import { add, current, fieldsOf, isExample, part, titleOf } from "../work/items.js";

const DICE = ["d4", "d6", "d8", "d10", "d12", "d20", "d100", "dF", "2d6", "coin"];
const FEW_DICE = 4;

const risks = (own) =>
  row(
    box(own.at("alpha"), { placeholder: "5%" }),
    box(own.at("tolerance"), { placeholder: "10%" }),
  );

/** Takes each die, with the chances that it showed, to the odds or to a race. */
function measured(dice, source) {
  const line = ([name, notation]) => {
    const title = `${isExample(source) ? "The example's " : ""}${name}, as measured`;
    const toOdds = () => {
      add("rolls", { name: title, rolls: notation }, { once: true });
      go("odds");
    };
    const toRace = () => {
      add(
        "board",
        { ...fieldsOf(current("board")), name: `With ${title}`, base: notation },
        { once: true },
      );
      go("race");
    };
    return h(
      "div.measured",
      h("b", name),
      action("See its odds", toOdds),
      action("Race with it", toRace),
    );
  };
  return (
    dice.length > 0 &&
    h(
      "details",
      { open: dice.length <= FEW_DICE },
      h("summary", `Use ${dice.length > 1 ? "a" : "this"} die as it was measured`),
      dice.map(line),
    )
  );
}

export const live = {
  id: "live",
  tab: "Fairness",
  title: "Is this die honest?",
  kinds: ["tally"],
  question: () => fieldsOf(current("tally")),
  form(offers) {
    const tally = current("tally");
    const own = part(tally);
    const isBegun = tally.rolls.length > 0;
    return [
      picker("tally", "Tally"),
      box(own.at("die"), {
        suggest: DICE,
        readonly: isBegun,
        help: isBegun && "For another die, start again.",
      }),
      pad(tally, offers.die === tally.die.trim() ? offers.faces : []),
      h("div.folds", fold("More options", risks(own))),
    ];
  },
  after: ({ dice }) =>
    measured(
      dice.map(([, notation]) => [titleOf(current("tally")), notation]),
      current("tally"),
    ),
};

export const fair = {
  id: "fair",
  tab: "Fairness",
  title: "Test rolls that you have kept",
  kinds: ["record"],
  question: () => fieldsOf(current("record")),
  form(offers) {
    const own = part(current("record"));
    const columns = offers.reading?.flatMap((table) => table.columns.map(({ name }) => name)) ?? [];
    const dice = offers.reading?.flatMap((table) => table.dice) ?? [];
    const suggest = [...new Set([...dice, ...columns])];
    const names = { adds: "Add a column, sheet or die", suggest };
    return [
      picker("record", "Roll file"),
      sheet(
        own.value,
        "Paste rolls, a tally or cells from a spreadsheet",
        "a spreadsheet, a Roll20 or Avrae log, or a Foundry world's zip",
      ),
      box(own.at("die"), { suggest: DICE, placeholder: "work it out" }),
      h(
        "div.folds",
        fold(
          "How to read it",
          menu(own.at("read_as"), [
            ["", "Work it out"],
            ["rolls", "rolls"],
            ["counts", "counts"],
          ]),
          list(own.at("by"), {
            adds: "Add a column, or player",
            suggest: ["player", "column", "row", "nothing", ...columns],
          }),
          list(own.at("column"), names),
          list(own.at("ignore"), names),
          box(own.at("faces"), { suggest: columns }),
        ),
        fold(
          "More options",
          risks(own),
          tick(own.at("pool")),
          tick(own.at("explain")),
          tick(own.at("exact")),
        ),
      ),
    ];
  },
  extras: ({ offers }) => reading(current("record"), offers.reading),
  after: ({ dice }) => measured(dice, current("record")),
  remedy: () => readAfresh(current("record")),
};

export const plan = {
  id: "plan",
  tab: "Fairness",
  title: "How many rolls will it take?",
  kinds: ["plan"],
  question: () => fieldsOf(current("plan")),
  form() {
    const own = part(current("plan"));
    const columns = [
      { title: "Faces", placeholder: "e.g. 1, 3, 5" },
      { title: "Times their fair share", placeholder: "e.g. 1.5" },
    ];
    const isFound = own.value.rolls.trim() && own.value.bias.some((bias) => bias.join(""));
    return [
      box(own.at("die"), { suggest: DICE }),
      rows(own.at("bias"), columns, {
        adds: "Add a bias",
        help: "Faces can be one, a list or a range, such as 1-10. With no bias, some usual ones are tried.",
      }),
      numberBox(own.at("rolls"), { placeholder: "as many as it takes" }),
      row(
        !isFound && box(own.at("power"), { placeholder: "80%" }),
        box(own.at("alpha"), { placeholder: "5%" }),
      ),
    ];
  },
  extras({ sizes }) {
    const { die } = current("plan");
    const print = (rolls) => async () => {
      const { text } = await ask("sheet", { ...asked.fields, rolls: String(rolls) });
      download(fileName(`tally sheet ${die} ${rolls}`, "html"), text);
    };
    const start = () => {
      add("tally", { die, goal: sizes[0] });
      go("live");
    };
    return h(
      "div.buttons",
      sizes.map((rolls) =>
        action(
          `Tally sheet for ${counted(rolls, "roll")}`,
          print(rolls),
          sizes.length === 1 && "primary",
        ),
      ),
      sizes.length === 1 && action("Tap them in here", start),
    );
  },
};
