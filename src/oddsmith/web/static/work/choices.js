// Which item of each kind this window is showing. A new window starts from the last one's.

import { repaint } from "../lib/screen.js";
import { KINDS } from "./kinds.js";
import { bodyOf, put } from "./store.js";

const chosen = {};

export const choices = () => ({ ...chosen });

export function startChoices() {
  for (const [kind, { noun, startsBlank }] of Object.entries(KINDS)) {
    const last = noun && bodyOf("chosen-0")[kind];
    chosen[kind] = last || (startsBlank ? `${kind}-blank` : `${kind}-0`);
  }
}

export function choose(kind, id) {
  if (chosen[kind] === id) return;
  chosen[kind] = id;
  if (bodyOf(id)) put("chosen-0", { ...bodyOf("chosen-0"), [kind]: id });
  repaint();
}
