// Odds: rolls, AnyDice programs and hands of cards.

import { button, h } from "../lib/dom.js";
import { setup } from "../lib/server.js";
import { code } from "../controls/code.js";
import {
  chances,
  fold,
  list,
  menu,
  numberBox,
  percentiles,
  row,
  rows,
  tick,
  vary,
} from "../controls/fields.js";
import { parameters } from "../controls/parameters.js";
import { picker } from "../controls/picker.js";
import { go } from "../frame/address.js";
import { say } from "../frame/toast.js";
import { step } from "../work/history.js";
import { add, current, edit, fieldsOf, part } from "../work/items.js";

const NOTATION = [
  ["3d6+2", "add three dice, and 2"],
  ["4d6kh3", "keep the highest 3 (also kl, dh, dl)"],
  ["d6!", "roll again on a 6, and add"],
  ["2d6ro<=2", "reroll 1s and 2s once (rr: until they stand)"],
  ["5d10cs>=8", "count the dice that show 8 or more"],
  ["2d6 >= 7", "the chance that it is so"],
  ["d[2,3,3,4]", "a die with faces of your own"],
  ["max(d8, d6)", "also min, floor, ceil, round, abs"],
  ["d20 >= AC", "a name with no value gets a slider"],
  ["sword = 2d6+4", "name a roll, for the chart or for the lines below"],
  ["r = d20; r+r", "one roll, used twice"],
  ["if A then B else C", 'B and C can be words, like "hit"'],
];

let pasted = null; // the rolls as they were before the last paste, and the text that it left

/** Takes the text to the AnyDice view. A paste leaves the rolls as they were before it. */
function moveProgram() {
  const item = current("rolls");
  const { rolls, name, origin } =
    pasted?.text === item.rolls ? pasted.before : { ...item, rolls: "" };
  const program = pasted?.text === item.rolls && pasted.program ? pasted.program : item.rolls;
  step("opening a program", () => {
    edit(item, { rolls, name, origin });
    add("program", { program });
  });
  pasted = null;
  go("anydice");
  say("That is an AnyDice program, so it is open here.");
}

export const odds = {
  id: "odds",
  tab: "Odds",
  title: "What is a roll worth?",
  kinds: ["rolls"],
  question: () => fieldsOf(current("rolls")),
  form(offers) {
    const own = part(current("rolls"));
    const dialects = Object.entries(setup.dialects).filter(([name]) => name !== "oddsmith");
    const onpaste = (event) =>
      (pasted = { before: own.value, program: event.clipboardData.getData("text") });
    const oninput = ({ target }) => {
      pasted = pasted && !pasted.text ? { ...pasted, text: target.value } : null;
      own.at("rolls").set(target.value);
    };
    return [
      picker("rolls", "Saved rolls"),
      code(own.at("rolls"), { onpaste, oninput, placeholder: "2d6+3" }),
      parameters(own.at("parameters"), offers.parameters),
      offers.has_chances !== false && chances(own),
      h(
        "div.folds",
        fold(
          "How to write a roll",
          h(
            "dl",
            NOTATION.map(([text, words]) => [h("dt", text), h("dd", words)]),
          ),
        ),
        fold(
          "More options",
          menu(own.at("dialect"), [
            ["", "Whichever it looks like"],
            ["oddsmith", "Oddsmith"],
            ...dialects,
          ]),
          tick(own.at("ranks")),
          tick(own.at("exact")),
          tick(own.at("explain")),
          percentiles(own),
        ),
      ),
    ];
  },
  answered({ problem }) {
    if (problem?.offers?.anydice && pasted?.text === current("rolls").rolls) moveProgram();
  },
  remedy: (problem) =>
    problem.offers?.anydice && button("Run it as an AnyDice program", moveProgram, "primary"),
};

export const anydice = {
  id: "anydice",
  tab: "Odds",
  title: "Run an AnyDice program",
  kinds: ["program"],
  question: () => fieldsOf(current("program")),
  form(offers) {
    const own = part(current("program"));
    return [
      picker("program", "Saved programs"),
      code(own.at("program"), { placeholder: "output 3d6", class: "small" }),
      parameters(own.at("parameters"), offers.parameters),
      offers.has_chances !== false && chances(own),
      h("div.folds", fold("More options", tick(own.at("exact")), percentiles(own))),
    ];
  },
};

export const cards = {
  id: "cards",
  tab: "Odds",
  title: "Will I draw it?",
  kinds: ["hand"],
  question: () => fieldsOf(current("hand")),
  form() {
    const own = part(current("hand"));
    const columns = [
      { title: "Kind of card", width: 2 },
      { title: "Copies", inputmode: "numeric" },
    ];
    const help = "Such as lands>=2, or combo+tutors>=1. With none: one of each kind.";
    return [
      picker("hand", "Saved hands"),
      row(numberBox(own.at("deck")), numberBox(own.at("draw"))),
      rows(own.at("kinds"), columns, { adds: "Add a kind" }),
      list(own.at("want"), { adds: "Add a condition", help }),
      h(
        "div.folds",
        fold(
          "More options",
          vary(own, ["draw", "deck", ...own.value.kinds.map(([name]) => name)]),
          percentiles(own),
          tick(own.at("exact")),
        ),
      ),
    ];
  },
};
