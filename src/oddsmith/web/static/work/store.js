// This window's copy of the kept work, and its exchange with the server.

import { repaint } from "../lib/screen.js";
import { ask, Refusal } from "../lib/server.js";
import { acrossReloads, newId } from "../lib/values.js";
import { merge } from "./merge.js";

const EVERY = 700; // milliseconds

const bodies = new Map(); // by id, with this window's changes
const seeds = new Map(); // what is there from the start, and is stored only once it changes
const known = new Map(); // the revision and body that the server last gave
const unsent = new Map(); // a name for each run of changes that the server has yet to take
let since = 0;
let running = null;
let keepOther;

/** `edition` changes with the served file. `fault` is why work cannot be kept, if it cannot. */
export const link = { isGone: false, fault: "", edition: "" };

export const bodyOf = (id) => bodies.get(id) ?? seeds.get(id);
export const ids = () => [...new Set([...seeds.keys(), ...bodies.keys()])];
export const seed = (id, body) => seeds.set(id, body);
export const hasUnsent = () => unsent.size > 0;

export function put(id, body) {
  bodies.set(id, body);
  if (!unsent.has(id)) unsent.set(id, newId());
  queueMicrotask(exchange);
  repaint();
}

/** `onClash` is given another window's version of an item that this one is about to replace. */
export async function connect(onClash) {
  keepOther = onClash;
  const outbox = () => [...unsent].map(([id, edit]) => [id, edit, bodies.get(id), known.get(id)]);
  for (const [id, edit, body, base] of acrossReloads("unsent", outbox) ?? []) {
    bodies.set(id, body);
    unsent.set(id, edit);
    if (base) known.set(id, base);
  }
  addEventListener("beforeunload", (event) => {
    if (hasUnsent() && (link.isGone || link.fault)) event.preventDefault();
  });
  addEventListener("focus", exchange);
  setInterval(exchange, EVERY);
  await exchange();
}

function exchange() {
  running ??= sendAll().finally(() => (running = null));
  return running;
}

async function sendAll() {
  const before = JSON.stringify(link);
  try {
    do await send();
    while (hasUnsent());
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const fault = error.isGone ? "" : error.message;
    Object.assign(link, {
      isGone: Boolean(error.isGone),
      fault,
      edition: error.saved ?? link.edition,
    });
  }
  if (JSON.stringify(link) !== before) repaint();
}

async function send() {
  const writes = [...unsent].map(([id, edit]) => [
    id,
    known.get(id)?.revision ?? 0,
    edit,
    bodies.get(id),
  ]);
  const reply = await ask("work", { since, writes });
  const taken = new Map(writes.map(([id, , , body]) => [id, body]));
  for (const id of reply.refused) taken.delete(id);
  for (const [id, revision, body] of reply.items) {
    if (!taken.has(id)) receive(id, revision, body);
    else if (taken.get(id) === bodies.get(id)) unsent.delete(id);
    known.set(id, { revision, body });
  }
  since = reply.revision;
  Object.assign(link, { isGone: false, fault: "", edition: reply.saved });
}

function receive(id, revision, theirs) {
  if (known.get(id)?.revision === revision) return;
  const base = known.get(id)?.body ?? seeds.get(id) ?? {};
  let clashed = false;
  bodies.set(
    id,
    unsent.has(id) ? merge(base, bodies.get(id), theirs, () => (clashed = true)) : theirs,
  );
  if (clashed) keepOther(theirs);
  repaint();
}
