// The seats of one race, each with a team and its way of playing.

import { h } from "../lib/dom.js";
import { iconButton } from "../frame/icons.js";
import { addButton, append, labelOf, listOf, removeAt, select } from "./fields.js";

const MOST_SEATS = 6;
export const PLAYS = [
  ["", "as usual"],
  ["win", "to win"],
  ["fastest", "to finish soonest"],
  ["greedy", "greedily"],
  ["timid", "timidly"],
  ["random", "at random"],
];

export const seatFor = ([key] = [""]) => ({ members: [key], play: "" });

export function seats(teams, abilities) {
  const seat = ({ members }, at) => {
    const own = teams.at(at);
    const member = (depth) => ({
      path: `${own.path}.${depth}`,
      value: members[depth] ?? "",
      set: (key, label) =>
        own.at("members").set(members.toSpliced(depth, 1, ...(key ? [key] : [])), label),
    });
    const beneath = [["", "alone"], ...abilities.map(([key, name]) => [key, `with ${name}`])];
    const depths = Array.from({ length: Math.max(1, members.length - 1) }, (_, depth) => depth + 1);
    return h(
      "div.seat",
      { "data-path": own.path },
      h("b", { "aria-hidden": true }, at + 1),
      select(member(0), abilities, { "aria-label": `Seat ${at + 1}` }),
      iconButton("cross", `Remove seat ${at + 1}`, () => removeAt(teams, at, "a seat")),
      h(
        "div.row",
        depths.map((depth) =>
          select(member(depth), beneath, { "aria-label": `Partner in seat ${at + 1}` }),
        ),
        select(
          own.at("play"),
          PLAYS.map(([key, words]) => [key, `plays ${words}`]),
          { "aria-label": `How seat ${at + 1} plays` },
        ),
      ),
    );
  };
  const add = () =>
    append(teams, seatFor(abilities[teams.value.length % abilities.length]), "adding a seat");
  return listOf(
    teams,
    labelOf(teams),
    teams.value.map(seat),
    addButton("Add a seat", add, { disabled: teams.value.length >= MOST_SEATS }),
  );
}
