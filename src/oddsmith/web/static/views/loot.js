// Luck from a sheet: the runs to finish a set, and a game's log against its design.

import { h } from "../lib/dom.js";
import { asked } from "../answer/asking.js";
import {
  box,
  fold,
  group,
  list,
  menu,
  numberBox,
  percentiles,
  row,
  rows,
  sampling,
  section,
  segments,
  tick,
  vary,
} from "../controls/fields.js";
import { picker } from "../controls/picker.js";
import { randomizer } from "../controls/randomizer.js";
import { logReading } from "../controls/reading.js";
import { sheet } from "../controls/sheet.js";
import { current, fieldsOf, part } from "../work/items.js";

const SHEETS = "a CSV, xlsx or ods file";
const GUESS = ["", "Work it out"];
const COLUMN = { title: "Column" };

const design = (label) => section(picker("randomizer", label), randomizer(current("randomizer")));
const usesRandomizer = () => current("loot").source === "randomizer";
const specs = () => [fieldsOf(current("randomizer"))];

export const collect = {
  id: "collect",
  tab: "Luck",
  title: "How long to get it all?",
  kinds: ["loot", "randomizer"],
  items: () => [current("loot"), ...(usesRandomizer() ? [current("randomizer")] : [])],
  question: () => ({ ...fieldsOf(current("loot")), specs: usesRandomizer() ? specs() : [] }),
  form(offers) {
    const item = current("loot");
    const own = part(item);
    const sources = {
      sheet: () => sheet(item, "Items, with weights or chances", SHEETS),
      dice: () => box(own.at("dice"), { placeholder: "e.g. d20", help: "Each face is an item." }),
      randomizer: () => design("Randomizer"),
    };
    const columns = [
      { title: "Item", width: 2.5, suggest: offers.items },
      { title: "Copies", placeholder: "1" },
    ];
    return [
      picker("loot", "Loot table"),
      segments(own.at("source"), "Drops come from", [
        ["sheet", "A sheet"],
        ["dice", "Dice"],
        ["randomizer", "A randomizer"],
      ]),
      h("div", { key: item.source }, sources[item.source]?.()),
      rows(own.at("want"), columns, {
        adds: "Add an item",
        help: !item.want.length && "One of everything, until you name some.",
      }),
      tick(own.at("protect")),
      h(
        "div.folds",
        fold(
          "More options",
          row(
            numberBox(own.at("rolls"), { placeholder: "1" }),
            numberBox(own.at("players")),
            box(own.at("price")),
          ),
          list(own.at("runs"), { adds: "Add a number of runs", inputmode: "numeric" }),
          vary(own, offers.items, "Try other weights or chances for an item."),
          percentiles(own),
          sampling(own),
        ),
        item.source === "sheet" &&
          fold(
            "How to read the sheet",
            row(
              box(own.at("table"), { placeholder: "the first" }),
              box(own.at("column"), { placeholder: "work it out" }),
            ),
            menu(own.at("read_as"), [
              GUESS,
              ["weights", "weights"],
              ["percents", "percents"],
              ["fractions", "fractions"],
            ]),
            menu(own.at("rarity"), [
              GUESS,
              ["each", "each item's own"],
              ["shared", "shared among its items"],
            ]),
            menu(own.at("independent"), [
              GUESS,
              ["no", "one row"],
              ["yes", "every row its own chance"],
            ]),
          ),
      ),
    ];
  },
};

export const audit = {
  id: "audit",
  tab: "Luck",
  title: "Does the game follow its design?",
  kinds: ["log", "randomizer"],
  question: () => ({ ...fieldsOf(current("log")), specs: specs() }),
  form() {
    const own = part(current("log"));
    const column = (key) => box(own.at(key), { placeholder: "work it out" });
    return [
      group(
        picker("log", "Log"),
        sheet(own.value, "A row for each draw: player, attempt, result", SHEETS),
      ),
      design("Design"),
      list(own.at("hit"), { adds: "Add a result" }),
      h(
        "div.folds",
        fold(
          "How to read the log",
          list(own.at("player"), { adds: "Add a column" }),
          column("attempt"),
          column("time"),
          column("result"),
          rows(own.at("inputs"), [{ title: "Input", placeholder: "e.g. rate" }, COLUMN], {
            adds: "Add an input",
          }),
          rows(own.at("only"), [COLUMN, { title: "Word", placeholder: "e.g. attack" }], {
            adds: "Add a condition",
          }),
          tick(own.at("sort")),
          tick(own.at("gaps")),
          box(own.at("alpha"), { placeholder: "5%" }),
        ),
      ),
    ];
  },
  extras: ({ offers }) => !asked.problem && logReading(current("log"), offers.columns),
  remedy: ({ offers }) => logReading(current("log"), offers?.columns),
};
