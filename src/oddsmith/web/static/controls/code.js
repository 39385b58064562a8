// A box of several lines. A mistake is marked on a copy of the text that lies exactly behind it.

import { h } from "../lib/dom.js";
import { asked, isBusy } from "../answer/asking.js";
import { labelOf } from "./fields.js";

export function code(part, { label = labelOf(part), oninput, ...props } = {}) {
  const id = `box-${part.path}`;
  const lines = part.value.split("\n").length;
  return h(
    "div.field",
    h("label", { for: id }, h("span", label)),
    h(
      "div.code",
      h(
        "div.underlay",
        { "aria-hidden": true },
        marked(part.value, !isBusy() && asked.problem?.place),
      ),
      h("textarea", {
        id,
        spellcheck: "false",
        autocapitalize: "off",
        rows: Math.min(Math.max(lines, 3), 14),
        "data-path": part.path,
        value: part.value,
        oninput: oninput ?? (({ target }) => part.set(target.value)),
        onscroll: ({ target }) => (target.previousSibling.scrollTop = target.scrollTop),
        ...props,
      }),
    ),
  );
}

export const mistakenLine = (text, mistake) =>
  mistake?.text && text.split("\n").find((each) => each.trim() === mistake.text.trim());

function marked(text, mistake) {
  const line = mistakenLine(text, mistake);
  if (!line) return [];
  const start = `\n${text}\n`.indexOf(`\n${line}\n`) + Math.max(0, line.indexOf(mistake.text));
  const letters = [...mistake.text, " "]; // the server counts code points, and may point past the end
  const before = text.slice(0, start) + letters.slice(0, mistake.start).join("");
  const wrong = letters.slice(mistake.start, mistake.end).join("");
  return [before, h("mark", wrong), text.slice(before.length + wrong.trimEnd().length), "\n"];
}
