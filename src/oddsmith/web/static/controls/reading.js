// The roles of the columns of a roll file, and of a game's log.

import { button, h } from "../lib/dom.js";
import { equal } from "../lib/values.js";
import { isBusy, isFresh } from "../answer/asking.js";
import { columnTable, howRead } from "../answer/columns.js";
import { edit, part } from "../work/items.js";
import { input, tick } from "./fields.js";
import { unread } from "./sheet.js";

const ROLES = [
  ["rolls", "Rolls"],
  ["counts", "Counts"],
  ["faces", "Faces"],
  ["by", "Which die"],
  ["ignored", "Left out"],
];
const LOG_ROLES = [
  ["result", "Result"],
  ["player", "Player"],
  ["attempt", "Attempt"],
  ["time", "Time"],
  ["ignored", "Left out"],
];
const ORDERS = ["attempt", "time"]; // a log is put in order by one of these
const MOST_TABLES = 6;

const holdsDie = (role) => role === "rolls" || role === "counts";

export function readAfresh(record) {
  const isAsGuessed = equal(record, { ...record, ...unread(record) });
  return (
    !isAsGuessed &&
    button(
      "Forget my changes to the reading",
      () => edit(record, unread(record), "reading afresh"),
      "link",
    )
  );
}

export function reading(record, tables = []) {
  const every = tables.flatMap(({ columns }) => columns);
  if (tables.length && !every.length) return byPlayer(part(record).at("by"));
  const dieOf = ({ name, role, die }) =>
    holdsDie(role) &&
    input(part(record).at("dice").at(name), { "aria-label": `Die of ${name}`, placeholder: die });
  const table = ({ file, sheet, layout, columns }) =>
    h(
      "div",
      tables.length > 1 && h("p.quiet", `${[file, sheet].filter(Boolean).join(", ")}: ${layout}.`),
      columnTable(columns, {
        roles: ROLES,
        reassign: ({ name }, role) => reassign(record, every, name, role),
        disabled: !isFresh(),
        more: dieOf,
      }),
    );
  return (
    tables.length > 0 &&
    howRead(tables.length <= MOST_TABLES, tables.map(table), readAfresh(record))
  );
}

export function logReading(log, columns = []) {
  const reassign = (changed, given) => {
    const isDisplaced = (role) =>
      role === given ? role !== "player" : ORDERS.includes(role) && ORDERS.includes(given);
    const roleOf = (each) =>
      each === changed ? given : isDisplaced(each.role) ? "ignored" : each.role;
    const named = (role) => columns.filter((each) => roleOf(each) === role).map(({ name }) => name);
    const [[result = ""], [attempt = "none"], [time = "none"]] = ["result", ...ORDERS].map(named);
    const player = named("player").length ? named("player") : ["none"];
    edit(log, { result, attempt, time, player }, `the role of ${changed.name}`);
  };
  const table = columnTable(columns, { roles: LOG_ROLES, reassign, disabled: isBusy() });
  return columns.length ? howRead(true, table, readAfresh(log)) : readAfresh(log);
}

/** A chat log has no columns, but it does say who rolled. */
function byPlayer(by) {
  const set = (isOn, label) => by.set(isOn ? ["player"] : [], label);
  const value = by.value.includes("player");
  return tick({ path: "by-player", value, set }, "Test each player's rolls apart");
}

/** Says what every column is, so that changing one does not move the others. */
function reassign(record, columns, changed, given) {
  const roleOf = ({ name, role }) => {
    if (name === changed) return given;
    if (holdsDie(role) && holdsDie(given)) return given; // a file holds rolls or counts, not both
    return role === "faces" && ["faces", "rolls"].includes(given) ? "ignored" : role;
  };
  const named = (test) => [
    ...new Set(columns.filter((each) => test(roleOf(each))).map(({ name }) => name)),
  ];
  const column = named(holdsDie);
  edit(
    record,
    {
      column,
      read_as: columns.map(roleOf).find(holdsDie) ?? "",
      faces: named((role) => role === "faces")[0] ?? "",
      by: named((role) => role === "by"),
      ignore: named((role) => role === "ignored"),
      dice: Object.fromEntries(
        Object.entries(record.dice).filter(([name]) => column.includes(name)),
      ),
    },
    `the role of ${changed}`,
  );
}
