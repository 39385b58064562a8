// Work as files: all of it in one, or an item in the form that the commands read.

import { base64Of, blobOf, download, fileName } from "../lib/files.js";
import { ask, fetched, Refusal, upload } from "../lib/server.js";
import { attempt, isRecord } from "../lib/values.js";
import { abilitiesOf, castFields } from "./casts.js";
import { step } from "./history.js";
import { add, edit, current, fieldsOf, isExample, titleOf } from "./items.js";
import { KINDS } from "./kinds.js";

const FORMAT = "oddsmith-work";
const VERSION = 1;
const ENDING = "oddsmith.json";

const nameFor = (item, ending) =>
  fileName(`${isExample(item) ? "example " : ""}${titleOf(item)}`, ending);
const stem = (file) => file.name.replace(/\.[^.]*$/, "");
const sheetOf = async (files) => ({
  files: await Promise.all(files.map((file) => upload(file, file.webkitRelativePath || file.name))),
});

// For each kind that has one: the ending and text of its plain file.
const WRITERS = {
  rolls: ({ rolls }) => ["txt", `${rolls}\n`],
  program: ({ program }) => ["txt", program],
  tally: ({ die, rolls }) => ["txt", [`# die: ${die}`, ...rolls, ""].join("\n")],
  cast: async (cast) => ["csv", (await ask("table", castFields(cast))).text],
  board: async ({ board }) => ["csv", (await ask("board", { board })).text],
};

// And its fields, from files. `notes` say what was passed over.
const READERS = {
  rolls: async ([file]) => ({ name: stem(file), rolls: (await file.text()).trim() }),
  program: async ([file]) => ({ name: stem(file), program: await file.text() }),
  loot: sheetOf,
  log: sheetOf,
  record: sheetOf,
  async tally([file]) {
    const text = await file.text();
    const die = text.match(/^# die: *(.+)$/m)?.[1].trim();
    if (!die)
      throw new Refusal({
        error: `${file.name} is not a tally from this page. Test it under From a file.`,
      });
    const rolls = text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line && line[0] !== "#");
    return { name: stem(file), die, rolls };
  },
  async cast(files) {
    const { rows, notes } = await ask("table", await sheetOf(files));
    return { name: stem(files[0]), cast: abilitiesOf(rows), notes };
  },
  async board(files) {
    const { rows, notes } = await ask("board", await sheetOf(files));
    const { track, base } = current("board");
    return { name: stem(files[0]), track, base, board: rows, notes };
  },
};

export const hasPlainFile = (item) => item.kind in WRITERS && !item.served;

export async function savePlain(item) {
  const [ending, text] = await WRITERS[item.kind](item);
  download(nameFor(item, ending), text);
}

/** Items as they travel in a file or a link. */
export const packed = (items) =>
  items.map((item) => ({
    kind: item.kind,
    name: item.name,
    origin: item.origin,
    ...fieldsOf(item),
  }));

/** Whole, with their settings and uploaded files. */
export async function saveWork(items) {
  const files = {};
  for (const [, key] of items.flatMap((item) => item.files ?? [])) {
    files[key] = await base64Of(await (await fetched(`files/${key}`)).blob());
  }
  const text = JSON.stringify(
    { format: FORMAT, version: VERSION, items: packed(items), files },
    null,
    1,
  );
  download(items.length === 1 ? nameFor(items[0], ENDING) : `my-work.${ENDING}`, text);
}

/** Loads a file of work, or else the plain files of a `kind`. Gives the items that it made. */
export async function load(files, kind = null) {
  const [first] = files;
  const work = first.name.endsWith(".json") && attempt(JSON.parse.bind(JSON, await first.text()));
  if (work?.format === FORMAT) return loadWork(work, first.name);
  if (!READERS[kind])
    throw new Refusal({
      error: `${first.name} is not a file of Oddsmith work. Load a sheet or a program in its own view.`,
    });
  if (files.length > 1 && kind !== "record")
    throw new Refusal({ error: "This takes one file at a time. Choose one." });
  return [add(kind, await READERS[kind](files))];
}

async function loadWork({ version, items, files }, name) {
  if (version !== VERSION)
    throw new Refusal({ error: `${name} was made by a newer Oddsmith. Upgrade to open it.` });
  checkItems(items, name);
  for (const data of Object.values(files ?? {}))
    await upload(attempt(() => blobOf(data)) ?? new Blob(), name);
  return unpack(items, `loading ${name}`);
}

/** Adds the items that are not there already. A view's settings replace those in use. */
export function unpack(items, label) {
  return step(label, () =>
    items.map(({ kind, ...fields }) => {
      if (KINDS[kind].noun) return add(kind, fields, { once: true });
      edit(current(kind), fields);
      return current(kind);
    }),
  );
}

export function checkItems(items, source) {
  const isSound = (item) =>
    isRecord(item) &&
    Object.hasOwn(KINDS, item.kind) &&
    Object.entries({ name: "", ...KINDS[item.kind].blank }).every(
      ([key, blank]) => !(key in item) || item[key]?.constructor === blank.constructor,
    ) &&
    attempt(() => titleOf({ ...KINDS[item.kind].blank, ...item, name: "" }));
  if (!Array.isArray(items) || !items.every(isSound)) {
    throw new Refusal({ error: `${source} is damaged, so nothing was loaded from it.` });
  }
}
