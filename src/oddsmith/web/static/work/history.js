// Undo and redo. A step is taken back as a change of its own, so it spares other windows' work.

import { acrossReloads } from "../lib/values.js";
import { choices, choose } from "./choices.js";
import { KINDS } from "./kinds.js";
import { merge } from "./merge.js";
import { bodyOf, put } from "./store.js";

const MOST_STEPS = 200;
const KEPT_ON_RELOAD = 20;
const ONE_BURST = 2000; // milliseconds between keys that are undone together

const done = acrossReloads("undo", () => done.slice(-KEPT_ON_RELOAD)) ?? [];
const undone = [];
let open = null;

export const nextUndo = () => done.at(-1)?.label;
export const nextRedo = () => undone.at(-1)?.label;

/** Does `job` as one step. Steps that follow closely with the same `burst` are joined. */
export function step(label, job, burst = null) {
  if (open) return job();
  const last = done.at(-1);
  const joins = burst && last?.burst === burst && Date.now() - last.time < ONE_BURST;
  open = joins ? done.pop() : { label, burst, changes: {}, choices: choices() };
  try {
    return job();
  } finally {
    if (Object.keys(open.changes).length) {
      done.push({ ...open, time: Date.now() });
      done.splice(0, done.length - MOST_STEPS);
      undone.length = 0;
    }
    open = null;
  }
}

/** Changes an item, as part of the step that is being taken, if one is. */
export function write(id, after) {
  if (open) {
    const before = open.changes[id]?.before ?? bodyOf(id) ?? { ...after, removed: true };
    open.changes[id] = { before, after };
  }
  put(id, after);
}

export const undo = () => move(done, undone);
export const redo = () => move(undone, done);

/** Reverses the last step of one list, and puts the way back on the other. Gives its label. */
function move(from, to) {
  const last = from.pop();
  if (!last) return null;
  const back = { label: last.label, changes: {}, choices: choices() };
  for (const [id, { before, after }] of Object.entries(last.changes)) {
    const now = bodyOf(id) ?? after;
    put(id, merge(after, before, now));
    back.changes[id] = { before: now, after: bodyOf(id) };
    if (KINDS[now.kind].noun) choose(now.kind, bodyOf(id).removed ? last.choices[now.kind] : id);
  }
  to.push(back);
  return last.label;
}
