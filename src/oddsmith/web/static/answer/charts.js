// Draws the server's Vega-Lite specifications.

import { repaint } from "../lib/screen.js";
import { fitted, withCrosshairTips } from "./fitting.js";

const FAILED = "The chart could not be drawn. Reload the page to try again; the tables are whole.";
const library = import("/vega.js").catch(() => null);
let isDue = false;

/** On a computer's very first visit the library takes some seconds to build. Until it is here,
 * the server draws the charts. */
export const isLibraryDue = () => isDue;

export function expectLibrary() {
  isDue = true;
  library.then(() => repaint((isDue = false)));
}

/** Gives the element, and the Vega view that drew it, if there is one. */
export async function draw(spec, room) {
  await library;
  const element = document.createElement("div");
  const tooltip = { theme: document.documentElement.dataset.theme, formatTooltip };
  // The interpreter (ast) needs no eval, which the page's security policy forbids.
  const options = { actions: false, renderer: "svg", ast: true, tooltip, patch: withCrosshairTips };
  try {
    const { view } = await window.vegaEmbed(element, fitted(spec, room), options);
    Object.assign(element, { className: "drawing", role: "img", ariaLabel: spec.title });
    if (element.querySelector("svg").width.baseVal.value > room) element.tabIndex = 0; // to scroll
    return { view, element };
  } catch (error) {
    if (window.vegaEmbed) reportError(error);
    return { element: Object.assign(element, { className: "warning", textContent: FAILED }) };
  }
}

/** A crosshair's lines as they are, or else each field of a mark on a line of its own. */
function formatTooltip(fields, escape) {
  if (typeof fields === "string") return escape(fields);
  const lines = Object.entries(fields).map(([title, value]) => `${title.trim()}: ${value}`);
  return escape(lines.join("\n"));
}
