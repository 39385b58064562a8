// The body of a report. It is made out of sight, so that its charts arrive with its tables.

import { button, h, render } from "../lib/dom.js";
import { download, fileName } from "../lib/files.js";
import { draw, isLibraryDue } from "./charts.js";

const NARROW = 600;
let shown = null;

function room() {
  const pane = document.getElementById("results");
  const { paddingLeft, paddingRight } = getComputedStyle(pane);
  return pane.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
}

/** Everything that a drawing depends on besides its figures. */
const look = () => [room(), document.documentElement.dataset.theme, isLibraryDue()].join();

export async function reportOf({ html, charts }) {
  const element = document.createElement("div");
  element.innerHTML = html; // the server has escaped every word in it
  const report = { element, charts, views: [], look: null, title: "" };
  const rest = element.querySelector("details");
  if (rest) {
    rest.open = Boolean(shown?.element.querySelector("details[open]"));
    rest.ontoggle = () => drawCharts(report).then(() => fitTables(element));
  }
  await drawCharts(report);
  return report;
}

/** Called after each paint, with the report in view and words for the names of its downloads. */
export function tend(report, title, isFresh) {
  if (report !== shown) for (const view of shown?.views ?? []) view?.finalize();
  const isNew = report !== shown;
  shown = report;
  if (!report) return;
  report.title = title;
  if (isNew || report.look !== look()) fitTables(report.element);
  const switchButtons = () => {
    for (const each of report.element.querySelectorAll("button")) each.disabled = !report.isFresh;
  };
  report.isFresh = isFresh;
  switchButtons();
  if (report.look !== look()) drawCharts(report).then(switchButtons);
}

async function drawCharts(report) {
  const wanted = (report.look = look());
  if (isLibraryDue()) return;
  const figures = [...report.element.querySelectorAll("figure")];
  await Promise.all(
    figures.map(async (figure, at) => {
      if (figure.closest("details:not([open])") || figure.dataset.look === wanted) return;
      figure.dataset.look = wanted;
      const { view, element } = await draw(report.charts[at], room());
      if (figure.dataset.look !== wanted) return view?.finalize();
      report.views[at]?.finalize();
      report.views[at] = view;
      figure.replaceChildren();
      if (element.querySelector("svg")?.width.baseVal.value > room()) element.tabIndex = 0;
      render(figure, [element, view && saves(view, report, report.charts[at].title)]);
    }),
  );
}

function saves(view, report, title) {
  const save = (ending, content) => download(fileName(`${report.title} ${title}`, ending), content);
  const png = async () => (await view.toCanvas(2)).toBlob((blob) => save("png", blob));
  const svg = async () => save("svg", await view.toSVG());
  const props = { disabled: report.isFresh === false };
  return h(
    "div.saves",
    button("Chart as PNG", png, "link", props),
    button("Chart as SVG", svg, "link", props),
  );
}

/** On a phone no figure may hide off the screen. A table that is too wide gives up its bars, and
 * if that is not enough, each row becomes a card. */
function fitTables(element) {
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;
  for (const box of element.querySelectorAll(".scroll, pre")) {
    box.classList.remove("tight", "stacked");
    if (box.matches(".scroll") && overflows(box)) box.classList.add("tight");
    if (box.matches(".scroll") && overflows(box) && room() < NARROW) stack(box);
    if (overflows(box)) box.tabIndex = 0; // so that arrow keys can scroll it
  }
}

function stack(box) {
  const headers = [...box.querySelectorAll("thead th")].map((cell) => cell.textContent);
  box.classList.add("stacked");
  for (const row of box.querySelectorAll("tbody tr")) {
    [...row.cells].forEach((cell, at) => (cell.dataset.label = headers[at] ?? ""));
  }
}
