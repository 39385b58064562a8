// A stretch of real draws from each randomizer, so that the difference can be felt.

import { h } from "../lib/dom.js";
import { current, edit } from "../work/items.js";
import { action } from "./pane.js";

/** `ship` is given the position of the strip whose button was pressed. */
export function strips({ strips, run }, ship) {
  if (!strips) return null;
  const players = current("players");
  const again = () => edit(players, { seed: String((Number(players.seed) || 0) + 1) });
  const striped = run ? ` Runs of ${run} or more misses are striped.` : "";
  return h(
    "div",
    h("h3", "What one player might see"),
    strips.map((each, at) => strip(each, run, () => ship(at))),
    h(
      "p.quiet.key",
      `Filled is a hit and empty a miss.${striped}`,
      action("Another player", again, "link"),
    ),
  );
}

function strip({ name, draws }, run, ship) {
  const marks = draws.match(/0+|1+/g).flatMap((stretch) => {
    const miss = run && stretch.length >= run ? "i.run" : "i";
    return [...stretch].map(() => h(stretch[0] === "1" ? "i.hit" : miss));
  });
  const summary = `worst run: ${Math.max(...draws.split("1").map((misses) => misses.length))}`;
  return h(
    "div.strip",
    h("div", h("code", name), h("span.quiet", summary), action("Ship it", ship, "link")),
    h("div.draws", { role: "img", "aria-label": summary }, marks),
  );
}
