// Starts the page, and paints all of it from the work whenever anything changes.

import { asked, follow, isBusy, isFresh } from "./answer/asking.js";
import { expectLibrary } from "./answer/charts.js";
import { markProblem } from "./answer/marks.js";
import { pane, titleOfAnswer } from "./answer/pane.js";
import { tend } from "./answer/report.js";
import { openAddress, place, writeAddress } from "./frame/address.js";
import { alarm, header, siblings } from "./frame/header.js";
import { peek, startPeek } from "./frame/peek.js";
import { startTheme } from "./frame/theme.js";
import { redoing, say, toast, trying, undoing } from "./frame/toast.js";
import { h, render } from "./lib/dom.js";
import { onRepaint, repaint } from "./lib/screen.js";
import { ask, fetched, setup } from "./lib/server.js";
import { views } from "./views/index.js";
import { loadWork } from "./views/library.js";
import { choose } from "./work/choices.js";
import { current, isAvailable, isExample, servedCast, startWork } from "./work/items.js";
import { link } from "./work/store.js";
import { load } from "./work/transfer.js";
import { adoptTallies } from "./work/version1.js";

const byId = (id) => document.getElementById(id);
let isCastOpen = !location.hash.includes("cast="); // so a served cast can replace the example
let shown = { view: null, edition: null };

function paint() {
  const { view } = place;
  if (link.edition !== shown.edition) readServedFile();
  if (view !== shown.view) scrollTo(0, 0);
  shown = { view, edition: link.edition };
  follow();
  writeAddress();
  document.title = `${setup.views[view.id] ?? view.title} · Oddsmith`;
  document.body.dataset.view = view.id;
  render(byId("header"), header(views(), view));
  render(byId("alarm"), alarm());
  render(byId("toast"), [toast()]);
  render(byId("controls"), view.page ? [] : controls(view));
  render(
    byId("results"),
    view.page ? [h("div.library", h("h2", view.title), view.page())] : pane(view),
  );
  if (!isBusy()) markProblem(asked.problem);
  tend(asked.answer?.report, titleOfAnswer(view), isFresh());
}

function controls(view) {
  const onsubmit = (event) => event.preventDefault();
  const form = h(
    "form",
    { key: view.id, "aria-labelledby": "title", onsubmit },
    h("h2", { id: "title" }, view.title),
    !place.fault && view.form(asked.offers),
  );
  return [peek(view), siblings(views(), view), form];
}

/** Learns what the served file holds. A file with a mistake in it says so in its own views. */
async function readServedFile() {
  const { file } = await ask("setup").catch(() => setup);
  if (file !== setup.file) return location.reload(); // another server has taken this address
  if (!file) return;
  Object.assign(setup, await ask("contents").catch(() => {}));
  const cast = current("cast");
  if (!isAvailable(cast)) choose("cast", "cast-0");
  else if (isCastOpen && isExample(cast) && setup.has_cast !== false) choose("cast", servedCast());
  isCastOpen = false;
  repaint();
}

/** `oddsmith serve FILE` opens at #file, which stands for the view that suits that file. */
async function open() {
  if (location.hash === "#file" && setup.file) {
    await readServedFile();
    const hasCast = setup.has_cast ?? true;
    if (hasCast) choose("cast", servedCast());
    history.replaceState(
      null,
      "",
      hasCast ? "#balance" : setup.rules.length ? "#solve" : "#streaks",
    );
  }
  await openAddress(views());
}

function listen() {
  const hasFile = (event) => event.dataTransfer.types.includes("Files");
  const take = trying((files) =>
    place.view.page ? loadWork(files) : load(files, place.view.kinds[0]),
  );
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault(); // or the browser would leave the page to show the file
    take([...event.dataTransfer.files]);
  });
  addEventListener("keydown", (event) => {
    const isLooseText = event.target.id === "typed" && event.target.value;
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isLooseText) return;
    event.preventDefault();
    (event.shiftKey ? redoing : undoing)();
  });
  addEventListener("hashchange", open);
  addEventListener("resize", repaint);
}

async function start() {
  startTheme();
  const about = await (await fetched("about")).json();
  if (!about.has_library) expectLibrary();
  Object.assign(setup, about, await ask("setup"));
  await startWork((name) =>
    say(`Another window changed this too. Its version is kept as "${name}".`, { isFault: true }),
  );
  for (const die of adoptTallies()) {
    say(
      `This browser's tally for ${die} is damaged, or was kept by a newer Oddsmith. It is left as it is.`,
      { isFault: true },
    );
  }
  await open();
  onRepaint(paint);
  startPeek();
  listen();
  repaint();
}

start().catch((error) => render(byId("alarm"), [error.message]));
