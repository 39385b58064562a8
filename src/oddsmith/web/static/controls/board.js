// The board: the track's length, the usual roll, and its special spaces.

import { h } from "../lib/dom.js";
import { focusOn } from "../lib/screen.js";
import { track } from "../answer/track.js";
import { current, part } from "../work/items.js";
import { box, numberBox, row, rows, section } from "./fields.js";
import { picker } from "./picker.js";

const EFFECTS = ["forward 3", "back 3", "go to 10", "miss a turn", "roll again"];
const LANDINGS = [
  "back 1",
  "forward 1",
  "roll again",
  "rival back 2",
  "rival go to 0",
  "rival miss a turn",
];
const ACROSS = 11; // so that a track of 10 or 20 has no row for its end alone

export function boardSection(offers) {
  const board = part(current("board"));
  const spaces = board.at("board");
  const pick = (space) => {
    const at = spaces.value.findIndex(([number]) => number.trim() === String(space));
    if (at < 0) spaces.set([...spaces.value, [String(space), ""]], "adding a space");
    focusOn(`board.${at < 0 ? spaces.value.length : at}.1`);
  };
  const columns = [
    { title: "Space" },
    { title: "Effect", width: 2.5, suggest: EFFECTS, placeholder: "e.g. forward 3" },
  ];
  const help = "Forward N, back N, go to N, miss a turn, or roll again.";
  return section(
    picker("board", "Board"),
    row(numberBox(board.at("track")), box(board.at("base"))),
    h("div", offers.track && track(offers.track, ACROSS, pick)),
    rows(spaces, columns, {
      label: "Special spaces",
      adds: "Add a space, or click one above",
      help: spaces.value.length > 0 && help,
    }),
    box(board.at("landing"), { placeholder: "nothing happens", suggest: LANDINGS }),
  );
}
