// A board drawn as a winding track, with an arrow from each space that moves a team.

import { h } from "../lib/dom.js";

const CELL = 36;
const GAP = 18; // between rows
const LONGEST = 400;
const STYLES = { "miss a turn": "stop", "roll again": "again" };
const SIGNS = { stop: "miss", again: "again" };

/** `onPick` is given the number of a space that is clicked. */
export function track({ length, spaces }, across, onPick) {
  if (length > LONGEST) return h("p.hint", `A track of over ${LONGEST} spaces is not drawn.`);
  const centre = (space) => {
    const [row, along] = [Math.floor(space / across), space % across];
    return [CELL * ((row % 2 ? across - 1 - along : along) + 0.5), (CELL + GAP) * row + CELL / 2];
  };
  const every = Array.from({ length: length + 1 }, (_, space) => space);
  const effects = new Map(
    spaces.map(([at, kind, words, to]) => [
      at,
      { words, to, style: STYLES[kind] ?? (to > at ? "ahead" : "back") },
    ]),
  );
  const cell = (space) => {
    const [x, y] = centre(space);
    const { style, to } = effects.get(space) ?? {};
    const end = space === 0 ? "start" : space === length && "end";
    const sign = end || SIGNS[style] || (style && `to ${to}`);
    return h(
      "g.space",
      { class: end ? "end" : style, onclick: onPick && !end ? () => onPick(space) : null },
      h("rect", { x: x - 16, y: y - 16, width: 32, height: 32, rx: 8 }),
      h("text", { x, y: y + (sign ? -1 : 4) }, space),
      sign && h("text.sign", { x, y: y + 10 }, sign),
    );
  };
  const moves = [...effects].filter(([at, { to }]) => to !== at);
  const described = [...effects].map(([at, { words }]) => `${at}: ${words}`);
  const height = centre(length)[1] + CELL / 2;
  return h(
    "svg.track",
    {
      class: onPick && "editable",
      viewBox: `0 -10 ${CELL * across} ${height + 14}`,
      role: "img",
      "aria-label": [`A track of ${length} spaces`, ...described].join("; "),
    },
    h("polyline", { points: every.map(centre).join(" ") }),
    every.map(cell),
    moves.map(([at, { to, style }]) => arrow(centre(at), centre(to), style)),
  );
}

/** From the edge of one space to the edge of another. Along a row it hops over those between. */
function arrow([x1, y1], [x2, y2], style) {
  const down = Math.sign(y2 - y1);
  const [from, to] = down ? [y1 + 16 * down, y2 - 14 * down] : [y1 - 16, y2 - 14];
  const bend = down ? 12 * down : -13;
  const tip = down || 1;
  return h(
    "g.move",
    { class: style },
    h("path", {
      d: `M${x1} ${from}C${x1} ${from + bend} ${x2} ${to - 13 * tip} ${x2} ${to - 3 * tip}`,
    }),
    h("path.tip", { d: `M${x2} ${to + 2 * tip}l-4 ${-7 * tip}h8z` }),
  );
}
