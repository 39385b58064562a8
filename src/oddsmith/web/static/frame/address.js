// The address names the view and the items in it: #VIEW?v=2&KIND=ID. It never holds edits, so Back
// cannot lose any. A link to share holds the items themselves: #VIEW?v=2&work=JSON.

import { repaint } from "../lib/screen.js";
import { Refusal } from "../lib/server.js";
import { attempt } from "../lib/values.js";
import { choices, choose } from "../work/choices.js";
import { step } from "../work/history.js";
import { current, edit } from "../work/items.js";
import { KINDS } from "../work/kinds.js";
import { checkItems, packed, unpack } from "../work/transfer.js";
import { itemsOfLink } from "../work/version1.js";

const VERSION = "2";
const TOO_NEW = "This link was made by a newer Oddsmith. Upgrade to open it, or choose a tab.";

/** `fault` is why the address could not be opened. Until it is open, nothing is asked. */
export const place = { view: null, fault: "", isOpening: false };

let seen = null;
let isSettled = false; // whether the address has been written since it was opened

export const go = (view) => (location.hash = `#${view}`);

const named = (view) => view.kinds.filter((kind) => KINDS[kind].noun);

/** Every item that the view's answer rests on. */
export const itemsIn = (view) => view.items?.() ?? view.kinds.map(current);

export async function openAddress(views) {
  const hash = (seen = location.hash);
  isSettled = false;
  const [id, query = ""] = hash.slice(1).split(/\?(.*)/s);
  const values = new URLSearchParams(query);
  const view = views.find((each) => each.id === id) ?? views[0];
  // Back to another view carries along what the two share.
  const carries = history.state && place.view && place.view !== view;
  Object.assign(place, { view, fault: "", isOpening: true });
  repaint();
  try {
    if (values.size && !carries) await readValues(view, values);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (location.hash === hash) place.fault = error.message;
  }
  if (location.hash === hash) place.isOpening = false;
  repaint();
}

async function readValues(view, values) {
  const version = values.get("v") ?? "1";
  if (version === "1") return adopt(await itemsOfLink(view.id, values));
  if (version !== VERSION) throw new Refusal({ error: TOO_NEW });
  if (values.has("work")) return adopt(attempt(() => JSON.parse(values.get("work"))));
  for (const kind of named(view)) if (values.has(kind)) choose(kind, values.get(kind));
}

/** A forecast that comes in a link compares the randomizers that come with it. */
function adopt(items) {
  checkItems(items, "This link");
  step("opening a link", () => {
    const made = unpack(items);
    const specs = made.filter(({ kind }) => kind === "randomizer").map(({ id }) => id);
    if (made.some(({ kind }) => kind === "forecast")) edit(current("forecast"), { specs });
  });
}

/** Makes the address say what is shown. Choosing another item is a step that Back retraces. */
export function writeAddress() {
  const { view, fault, isOpening } = place;
  if (fault || isOpening || location.hash !== seen) return; // a newer address is about to open
  const ids = named(view).map((kind) => [kind, choices()[kind]]);
  const address = `#${view.id}?${new URLSearchParams([["v", VERSION], ...ids])}`;
  if (address !== seen || !history.state) {
    // Safari throws when the address changes too often, and the answer matters more.
    attempt(() => history[isSettled ? "pushState" : "replaceState"]({}, "", address));
  }
  seen = location.hash;
  isSettled = true;
}

export function linkToShare(view) {
  const work = JSON.stringify(packed(itemsIn(view)));
  return `${location.origin}/#${view.id}?${new URLSearchParams({ v: VERSION, work })}`;
}
