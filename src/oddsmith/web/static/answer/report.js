// The body of a report. It is made out of sight, so that its chart arrives with its tables.
// One chart is drawn at a time, and a menu beneath it holds the others.

import { button, h, render } from "../lib/dom.js";
import { download, fileName } from "../lib/files.js";
import { repaint } from "../lib/screen.js";
import { draw, isLibraryDue } from "./charts.js";
import { fitTables } from "./tables.js";

let shown = null;
let chosen = null; // a chart's place, and how many it was among: the next answer keeps to it

const chartAt = ({ charts }) => (chosen?.among === charts.length ? chosen.at : 0);

function room() {
  const pane = document.getElementById("results");
  const { paddingLeft, paddingRight } = getComputedStyle(pane);
  return pane.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
}

/** Everything that a drawing depends on besides its figures. */
const lookOf = (report) =>
  [chartAt(report), room(), document.documentElement.dataset.theme, isLibraryDue()].join();

export async function reportOf({ html, charts }) {
  const element = document.createElement("div");
  element.innerHTML = html; // the server has escaped every word in it
  const [figure, ...others] = element.querySelectorAll("figure");
  for (const each of others) each.remove();
  element.querySelector("details:has(> summary:only-child)")?.remove();
  const rest = element.querySelector("details");
  if (rest) {
    rest.open = Boolean(shown?.element.querySelector("details[open]"));
    rest.ontoggle = () => fitTables(element);
  }
  const report = { element, figure, charts, drawing: null, look: null };
  await drawChart(report);
  return report;
}

/** Called after each paint, with the report in view and words for the names of its downloads. */
export function tend(report, title, isFresh) {
  const isNew = report !== shown;
  if (isNew) shown?.drawing?.view?.finalize();
  shown = report;
  if (!report) return (chosen = null);
  const hasMoved = report.look !== lookOf(report);
  if (isNew || hasMoved) fitTables(report.element);
  if (hasMoved) drawChart(report).then(repaint);
  if (report.drawing)
    render(report.figure, [report.drawing.element, tools(report, title, isFresh)]);
}

async function drawChart(report) {
  const look = (report.look = lookOf(report));
  if (isLibraryDue() || !report.figure) return;
  const drawing = await draw(report.charts[chartAt(report)], room());
  const isWanted = report.look === look;
  (isWanted ? report.drawing : drawing)?.view?.finalize();
  if (isWanted) report.drawing = drawing;
}

function tools(report, title, isFresh) {
  const { charts, drawing } = report;
  const onchange = ({ target }) => {
    chosen = { at: Number(target.value), among: charts.length };
    repaint();
  };
  const option = (chart, at) =>
    h("option", { value: at }, `Chart ${at + 1} of ${charts.length}: ${chart.title}`);
  const save = (ending, content) =>
    download(fileName(`${title} ${drawing.element.ariaLabel}`, ending), content);
  const png = async () => (await drawing.view.toCanvas(2)).toBlob((blob) => save("png", blob));
  const svg = async () => save("svg", await drawing.view.toSVG());
  const props = { disabled: !isFresh };
  const menu = { "aria-label": "Chart", value: String(chartAt(report)), onchange };
  return h(
    "div.chart-tools",
    charts.length > 1 && h("select", menu, charts.map(option)),
    drawing.view && button("Chart as PNG", png, "link", props),
    drawing.view && button("Chart as SVG", svg, "link", props),
  );
}
