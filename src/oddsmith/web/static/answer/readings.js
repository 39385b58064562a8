// A button for each other way to read the input. Pressing it sets the controls that choose it.

import { button, h } from "../lib/dom.js";
import { isRecord } from "../lib/values.js";
import { itemsIn } from "../frame/address.js";
import { step } from "../work/history.js";
import { edit } from "../work/items.js";

const LISTS = ["column", "ignore", "by", "hit", "player"];

export function readings(view, alternatives = [], disabled = false) {
  const offer = ({ words, advice, options }) => {
    const items = itemsIn(view);
    const changes = options.map(([name, value]) => changeFor(items, name, value));
    if (!changes.length || !changes.every(Boolean)) return h("span", advice);
    const choose = () =>
      step("choosing a reading", () => changes.forEach((change) => edit(...change)));
    return button(words[0].toUpperCase() + words.slice(1), choose, "", { disabled });
  };
  return alternatives.length > 0 && h("div.buttons", alternatives.map(offer));
}

/** The item and its new fields, or null if no control stands for this option. */
function changeFor(items, name, value) {
  const key = name === "die" && isRecord(value) ? "dice" : name;
  const item = items.find((each) => key in each);
  const now = item?.[key];
  if (!item || value === null) return null;
  if (key === "dice") return [item, { dice: { ...now, ...value } }];
  if (Array.isArray(now))
    return LISTS.includes(key)
      ? [item, { [key]: [...new Set(now.concat(value).map(String))] }]
      : null;
  if (isRecord(now)) return null;
  if (typeof now === "boolean") return [item, { [key]: Boolean(value) }];
  return [item, { [key]: typeof value === "boolean" ? (value ? "yes" : "no") : String(value) }];
}
