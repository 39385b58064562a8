// Keeps the answer in step with the work. An answer is fresh only while the question that the
// controls now make is the one that it was given for.

import { repaint } from "../lib/screen.js";
import { ask, Refusal } from "../lib/server.js";
import { itemsIn, place } from "../frame/address.js";
import { isAvailable } from "../work/items.js";
import { KINDS } from "../work/kinds.js";
import { link } from "../work/store.js";
import { isLibraryDue } from "./charts.js";
import { reportOf } from "./report.js";

// A question that is this young is left to finish, since stopping it costs a worker.
const PATIENCE = 400; // milliseconds

/** `offers` is what the last reply gave the controls, such as a roll's parameters. */
export const asked = {
  subject: null,
  wanted: null,
  settled: null,
  fields: null,
  answer: null,
  problem: null,
  offers: {},
};
let flight = null;

export const isBusy = () => asked.wanted !== asked.settled && !link.isGone;
export const isFresh = () => asked.answer?.key === asked.wanted && !asked.problem && !link.isGone;

export function follow() {
  const { view, fault, isOpening } = place;
  const items = view.question && !isOpening && !fault ? itemsIn(view) : null;
  // Another item's answer is not even shown as stale.
  const subject = JSON.stringify([view.id, items?.map(({ id }) => id)]);
  if (subject !== asked.subject) {
    flight?.stopper.abort();
    Object.assign(asked, { subject, settled: null, answer: null, problem: null, offers: {} });
  }
  const refusal = fault || (items && whyMissing(items));
  if (refusal || !items) {
    const problem = refusal ? new Refusal({ error: refusal }) : null;
    return Object.assign(asked, { wanted: refusal, settled: refusal, problem, answer: null });
  }
  asked.fields = { ...view.question(asked.offers), bare: true };
  asked.wanted = JSON.stringify([subject, asked.fields, link.edition]);
  if (!isBusy() || flight?.key === asked.wanted) return;
  if (!flight) send(view, asked.fields, asked.wanted);
  else if (flight.isSlow) flight.stopper.abort();
}

function whyMissing(items) {
  const lost = items.find((item) => item.removed || !isAvailable(item));
  return (
    lost &&
    `This ${KINDS[lost.kind].noun} was removed, or is not on this computer. Choose another, or look under My work.`
  );
}

async function send(view, fields, key) {
  const stopper = new AbortController();
  const own = (flight = { key, stopper, isSlow: false });
  const timer = setTimeout(() => repaint((own.isSlow = true)), PATIENCE);
  let outcome;
  try {
    const reply = await ask(view.id, { ...fields, drawn: isLibraryDue() }, stopper.signal);
    const answer = { ...reply, key, report: reply.html && (await reportOf(reply)) };
    outcome = { answer, problem: null, offers: reply.offers };
  } catch (error) {
    if (error.isGone) link.isGone = true;
    else if (error instanceof Refusal)
      outcome = { problem: error, offers: { ...asked.offers, ...error.offers } };
    else if (error.name !== "AbortError") outcome = { problem: error };
  }
  clearTimeout(timer);
  flight = null;
  const isLatest = key === asked.wanted;
  if (outcome && !stopper.signal.aborted && (isLatest || outcome.answer)) {
    Object.assign(asked, outcome, { settled: key });
    if (isLatest) view.answered?.(outcome);
  }
  repaint();
}
