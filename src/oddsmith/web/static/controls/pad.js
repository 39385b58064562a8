// The tap pad: a key for each face, and a box to type rolls in.

import { button, h } from "../lib/dom.js";
import { repaint } from "../lib/screen.js";
import { ask, Refusal } from "../lib/server.js";
import { counted } from "../lib/values.js";
import { say } from "../frame/toast.js";
import { add, current, edit, isExample, itemAt, titleOf } from "../work/items.js";

const RECENT = 12;
const CROWDED = 30;

let slip = { id: null, words: "" };
let stop = 0; // the key that Tab reaches
let queue = Promise.resolve();

export function pad(tally, faces = []) {
  const columns = across(faces.length);
  const key = (face, at) => {
    const times = tally.rolls.filter((roll) => roll === face).length;
    return button(
      [face, h("small", times ? `×${times}` : "\u00a0")],
      () => record([face], faces),
      "",
      {
        "aria-label": `${face}, rolled ${counted(times, "time")}`,
        tabindex: at === Math.min(stop, faces.length - 1) ? 0 : -1,
        onfocus: () => repaint((stop = at)),
      },
    );
  };
  const typed = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    record(event.target.value.split(/[\s,]+/).filter(Boolean), faces);
    event.target.value = "";
  };
  return h(
    "div.group",
    h(
      "div.pad",
      {
        class: faces.length > CROWDED && "crowded",
        style: `--across: ${columns}`,
        role: "group",
        "aria-label": "Tap the face that came up",
        onkeydown: (event) => steer(event, columns),
      },
      faces.map(key),
    ),
    h(
      "label.field",
      h("span", "Or type each roll, then Enter"),
      h("input", {
        id: "typed",
        "data-path": "rolls",
        autocomplete: "off",
        autocapitalize: "off",
        enterkeyhint: "enter",
        onkeydown: typed,
      }),
    ),
    h("p.slip", { role: "alert" }, slip.id === tally.id && slip.words),
    h("p.recent", { role: "status" }, summary(tally)),
    h(
      "div.buttons",
      button("Take back the last roll", () => inTurn(takeBack), "", {
        disabled: !tally.rolls.length || isExample(tally),
      }),
      button("Start again", () => startAgain(tally), "", { disabled: !tally.rolls.length }),
    ),
  );
}

function summary(tally) {
  const { rolls, goal } = tally;
  const count =
    counted(rolls.length, "roll") + (goal ? ` of the ${goal.toLocaleString("en")} planned` : "");
  if (isExample(tally))
    return `These ${count} are an example. Your first roll starts a tally of your own.`;
  return rolls.length
    ? `${count}. The latest: ${rolls.slice(-RECENT).join(", ")}.`
    : `${count} so far.`;
}

/** Rolls are kept in order, though some wait for the server. */
function inTurn(job) {
  queue = queue.then(job).catch(reportError);
}

function record(texts, faces) {
  if (!texts.length) return;
  const { id, die } = isExample(current("tally"))
    ? add("tally", { die: current("tally").die })
    : current("tally");
  const rolls = () => itemAt(id, "tally").rolls;
  for (const text of texts) {
    inTurn(async () => {
      try {
        const face = faces.includes(text) ? text : await faceMeant(text, die);
        edit({ id, kind: "tally" }, { rolls: [...rolls(), face] }, `the roll of ${face}`);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        // This outlasts the rolls after it, or someone typing quickly would never see it.
        repaint(
          (slip = { id, words: `Not counted, after roll ${rolls().length}: ${error.message}` }),
        );
      }
    });
  }
}

function takeBack() {
  slip = {};
  edit(current("tally"), { rolls: current("tally").rolls.slice(0, -1) }, "taking back a roll");
}

function startAgain(tally) {
  add("tally", { die: tally.die, goal: tally.goal });
  if (!isExample(tally))
    say(`Started a new tally. "${titleOf(tally)}" is still in the list.`, { undoable: true });
}

/** Anything that is not on a key, such as Nat20 or a d10's 0, is the server's to read. */
async function faceMeant(text, die) {
  const { faces } = await ask("live", { die, rolls: [text] });
  return faces.find(([, count]) => count)[0];
}

/** The pad is one stop for the Tab key. Arrows move within it, and a digit starts a typed roll. */
function steer(event, columns) {
  const keys = [...event.currentTarget.children];
  const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (/^\d$/.test(event.key)) document.getElementById("typed").focus();
  if (!move) return;
  event.preventDefault();
  keys[keys.indexOf(event.target) + move]?.focus();
}

function across(faces) {
  if (faces > CROWDED) return faces > 2 * CROWDED ? 10 : 6;
  return [5, 4, 3].find((columns) => faces % columns === 0) ?? Math.min(faces, 4);
}
