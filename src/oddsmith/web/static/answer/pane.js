// The answer: its headline and doubts, what can be done with it, its report and its command.

import { button, h } from "../lib/dom.js";
import { download, fileName } from "../lib/files.js";
import { ask, Refusal } from "../lib/server.js";
import { mistakenLine } from "../controls/code.js";
import { itemsIn, linkToShare } from "../frame/address.js";
import { say, trying } from "../frame/toast.js";
import { edit, isExample, titleOf } from "../work/items.js";
import { KINDS } from "../work/kinds.js";
import { link } from "../work/store.js";
import { asked, isBusy, isFresh } from "./asking.js";
import { readings } from "./readings.js";

const MOST_DOUBTS = 4;
const examplesIn = (view) => itemsIn(view).filter(isExample);
const sentence = (words) => words.replace(/^the /, "The ");

/** A button that works only while the answer is for what the controls say. */
export const action = (label, job, style = "") =>
  button(label, trying(job), style, { disabled: !isFresh() });

/** Words for the names of the answer's downloads. */
export function titleOfAnswer(view) {
  const named = itemsIn(view).find((item) => KINDS[item.kind].noun);
  return `${examplesIn(view).length ? "example" : ""} ${named ? titleOf(named) : view.id}`.slice(
    0,
    36,
  );
}

export function pane(view) {
  const { answer, problem } = asked;
  const state = isFresh() ? "fresh" : isBusy() ? "busy" : "stale";
  const isOld = answer && state === "stale";
  return [
    h("div", { role: "alert" }, problem && !link.isGone && refusal(view, problem)),
    h(
      "p.state",
      { class: state },
      isOld ? "Out of date: this answer is for earlier inputs." : state === "busy" && "Working…",
    ),
    h(
      "section.oddsmith",
      { id: "answer", "aria-label": "Answer", "aria-busy": isBusy(), "data-state": state },
      answer && body(view, answer),
    ),
  ];
}

function refusal(view, problem) {
  const typed = asked.fields?.[problem.option];
  const isCode = ["rolls", "program"].includes(problem.option) && typeof typed === "string";
  const isMarked = isCode && mistakenLine(typed, problem.place);
  return h(
    "div",
    { id: "problem", key: asked.settled, class: isBusy() && "passed" },
    h("p", sentence(problem.message)),
    problem.place && !isMarked && h("code", problem.place.text),
    readings(view, problem.alternatives, isBusy()),
    view.remedy?.(problem),
  );
}

function body(view, answer) {
  const examples = examplesIn(view);
  const doubt = ({ words, alternatives }) =>
    h("div.doubt", h("p", sentence(words)), readings(view, alternatives, !isFresh()));
  const doubts = [
    ...itemsIn(view)
      .filter(({ notes }) => notes?.length)
      .map(passedOver),
    ...(answer.doubts ?? []).map(doubt),
  ];
  const isMany = doubts.length > MOST_DOUBTS + 1;
  return [
    examples.length > 0 &&
      h("p.example", h("b.badge", "Example"), examples.map(titleOf).join("; ")),
    h("p.headline", { role: "status" }, answer.headline),
    h(
      "div.doubts",
      isMany ? doubts.slice(0, MOST_DOUBTS) : doubts,
      isMany &&
        h(
          "details",
          h("summary", `${doubts.length - MOST_DOUBTS} more doubts`),
          doubts.slice(MOST_DOUBTS),
        ),
    ),
    h(
      "div",
      answer.notes?.map((note) => h("p.note", note)),
    ),
    h("div.extras", view.extras?.(answer)),
    h("div", answer.report?.element),
    h("div.extras", view.after?.(answer)),
    footer(view, answer),
  ];
}

/** What was left out when an item was loaded from its file. */
function passedOver(item) {
  const dismiss = () => edit(item, { notes: [] }, "dismissing a doubt");
  return h(
    "div.doubt",
    item.notes.map((words) => h("p", words)),
    h("div.buttons", button("That is as it should be", dismiss)),
  );
}

function footer(view, { command, report }) {
  const figures = (kind) =>
    action(`Figures as ${kind.toUpperCase()}`, async () => {
      const name = fileName(titleOfAnswer(view), kind);
      download(name, (await ask(view.id, { ...asked.fields, download: kind })).text);
    });
  const file = ({ filename, text }) => action(filename, () => download(filename, text), "link");
  const canShare =
    itemsIn(view).every((item) => !item.files?.length && !item.served) && view.id !== "solve";
  return h(
    "footer",
    h("h3", "The same answer, from the command line"),
    h(
      "div.command",
      h("code", command.line),
      action("Copy", () => copy(command.line, "command")),
    ),
    command.files.length > 0 && h("p.files", "Run it beside", command.files.map(file)),
    h(
      "div.buttons",
      report && [figures("csv"), figures("json")],
      canShare && action("Copy a link to share", () => copy(linkToShare(view), "link")),
    ),
  );
}

async function copy(text, what) {
  await navigator.clipboard.writeText(text).catch(() => {
    throw new Refusal({ error: `This browser would not copy the ${what}.` });
  });
  say(`Copied the ${what}.`);
}
