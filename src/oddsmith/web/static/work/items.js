// The person's work: items, each with an id, a kind, a name and that kind's fields.
//
// An item's `origin` is "example" or "tuned" until the person changes its content.

import { setup } from "../lib/server.js";
import { equal, newId, shortened, withPart } from "../lib/values.js";
import { choices, choose, startChoices } from "./choices.js";
import { examples } from "./examples.js";
import { step, write } from "./history.js";
import { KINDS } from "./kinds.js";
import { bodyOf, connect, ids, put, seed } from "./store.js";

export const servedCast = () => `cast-served-${setup.file}`;

export async function startWork(onClash) {
  const every = examples();
  for (const [kind, { startsBlank }] of Object.entries(KINDS)) {
    if (startsBlank || !every[kind])
      seed(startsBlank ? `${kind}-blank` : `${kind}-0`, whole(kind, {}));
    every[kind]?.forEach((each, at) =>
      seed(`${kind}-${at}`, whole(kind, { ...each, origin: "example" })),
    );
  }
  if (setup.file) seed(servedCast(), whole("cast", { served: setup.file }));
  await connect((theirs) => {
    if (!KINDS[theirs.kind]?.noun) return;
    const name = `${titleOf(whole(theirs.kind, theirs))} (from another window)`;
    put(newId(), { ...theirs, name, origin: "" });
    onClash(name);
  });
  startChoices();
  if (!isAvailable(current("cast"))) choose("cast", "cast-0");
}

const whole = (kind, fields) => ({
  name: "",
  origin: "",
  removed: false,
  ...KINDS[kind].blank,
  ...fields,
  kind,
});

/** An id that is not there gives a blank item that counts as removed. */
export const itemAt = (id, kind = bodyOf(id).kind) => ({
  ...whole(kind, bodyOf(id)?.kind === kind ? bodyOf(id) : { removed: true }),
  id,
});

export function blankUntilEdited(kind, id) {
  seed(id, whole(kind, {}));
  return itemAt(id);
}

export const current = (kind) => itemAt(choices()[kind], kind);
export const all = (kind) =>
  ids()
    .filter((id) => bodyOf(id).kind === kind)
    .map((id) => itemAt(id));
export const isAvailable = (item) =>
  !item.served || (item.served === setup.file && setup.has_cast !== false);
export const isExample = (item) => item.origin === "example";
export const own = (kind) =>
  all(kind).filter((item) => !item.removed && !isExample(item) && isAvailable(item));

export function titleOf(item) {
  const { title, noun } = KINDS[item.kind];
  const words = (item.origin === "tuned" ? "Tuned: " : "") + (title?.(item) || `Empty ${noun}`);
  return item.name || shortened(words);
}

/** An item's own fields, as a question takes them. */
export function fieldsOf(item) {
  return Object.fromEntries(Object.keys(KINDS[item.kind].blank).map((key) => [key, item[key]]));
}

export function edit({ id, kind }, changes, label = "the last change", burst = null) {
  const { id: _, ...before } = itemAt(id, kind);
  const isNew = (key) => key in changes && !equal(changes[key], before[key]);
  const adopted = before.origin && KINDS[kind].content?.some(isNew);
  const named = { origin: "", name: isExample(before) ? "" : before.name };
  step(
    label,
    () => write(id, { ...before, removed: false, ...(adopted && named), ...changes }),
    burst,
  );
}

/** Makes an item and shows it. With `once`, one that is just the same will do. */
export function add(kind, fields = {}, { once = false, id = newId() } = {}) {
  const body = whole(kind, fields);
  const twin = once && all(kind).find((item) => equal(item, { ...body, id: item.id }));
  step(`adding a ${KINDS[kind].noun}`, () => {
    if (!twin) write(id, body);
    choose(kind, twin ? twin.id : id);
  });
  return current(kind);
}

/** An example comes back with the settings that it was left with. */
export function addExample(kind, at) {
  const example = { ...examples()[kind][at], origin: "example" };
  const isIt = (item) => isExample(item) && item.name === example.name && !item.removed;
  const seen = all(kind).findLast(isIt);
  if (seen) choose(kind, seen.id);
  else add(kind, example);
}

export function remove(item) {
  step(`removing ${titleOf(item)}`, () => {
    edit(item, { removed: true });
    if (current(item.kind).id !== item.id) return;
    const other = own(item.kind).at(-1);
    if (other) choose(item.kind, other.id);
    else add(item.kind);
  });
}

/** A part of an item, for a control to show and set. `path` is the name that errors give it. */
export function part(item, keys = [], path = "") {
  const value = keys.reduce((held, key) => held?.[key], item);
  return {
    value,
    path,
    at: (key, as = key) => part(item, [...keys, key], path ? `${path}.${as}` : String(as)),
    /** With no `label`, this is typing, and is undone in bursts. */
    set(given, label) {
      const changed = withPart(itemAt(item.id, item.kind), keys, given)[keys[0]];
      edit(item, { [keys[0]]: changed }, label, label ? null : [item.id, ...keys].join());
    },
  };
}

/** Makes or replaces an item on the page's own account, which is no step to undo. Gives its id. */
export function keep(id = newId(), kind, fields) {
  if (!equal(bodyOf(id), whole(kind, fields))) put(id, whole(kind, fields));
  return id;
}
