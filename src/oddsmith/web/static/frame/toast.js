// A line at the foot of the window that says what has just happened.

import { button, h } from "../lib/dom.js";
import { repaint } from "../lib/screen.js";
import { Refusal } from "../lib/server.js";
import { nextUndo, redo, undo } from "../work/history.js";

const SHOWN_FOR = 8000; // milliseconds; a fault stays until it is closed
let said = null;
let timer;

export function say(words, { undoable = false, isFault = false } = {}) {
  said = words && { words, isFault, step: undoable && nextUndo() };
  clearTimeout(timer);
  if (said && !isFault) timer = setTimeout(say, SHOWN_FOR);
  repaint();
}

/** A handler that says why, if its job is refused. */
export const trying =
  (job) =>
  async (...given) => {
    try {
      await job(...given);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(error.message, { isFault: true });
    }
  };

export const undoing = () => nextUndo() && say(`Undid ${undo()}.`);

export function redoing() {
  const label = redo();
  if (label) say(`Redid ${label}.`);
}

export function toast() {
  const canUndo = said?.step && said.step === nextUndo();
  return h(
    "div",
    { role: "status" },
    said &&
      h(
        "div.toast",
        { class: said.isFault && "fault" },
        h("span", said.words),
        canUndo && button("Undo", undoing),
        button("×", () => say(), "", { "aria-label": "Close this message" }),
      ),
  );
}
