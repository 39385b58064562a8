// How a roll file was read, as a small table whose columns can be given other roles.

import { button, h } from "../lib/dom.js";
import { equal } from "../lib/values.js";
import { isFresh } from "../answer/asking.js";
import { edit, part } from "../work/items.js";
import { input, select } from "./fields.js";
import { unread } from "./sheet.js";

const ROLES = [
  ["rolls", "Rolls"],
  ["counts", "Counts"],
  ["faces", "Faces"],
  ["by", "Die or owner"],
  ["ignored", "Left out"],
];
const MOST_COLUMNS = 40;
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
  const table = ({ file, sheet, layout, columns }) =>
    h(
      "div",
      h("p.quiet", `${[file, sheet].filter(Boolean).join(", ")}: ${layout}.`),
      h(
        "div.columns",
        columns.slice(0, MOST_COLUMNS).map((each) => column(record, each, every)),
      ),
      columns.length > MOST_COLUMNS &&
        h("p.quiet", `The first ${MOST_COLUMNS} of ${columns.length} columns.`),
    );
  return (
    tables.length > 0 &&
    h(
      "details.reading",
      { open: tables.length <= MOST_TABLES },
      h("summary", "How it was read"),
      tables.map(table),
      readAfresh(record),
    )
  );
}

function column(record, { name, role, values, die }, every) {
  const roles = {
    path: `role.${name}`,
    value: role,
    set: (given) => reassign(record, every, name, given),
  };
  return h(
    "div.column",
    { class: role },
    h("b", name),
    select(roles, ROLES, { "aria-label": `Role of ${name}`, disabled: !isFresh() }),
    holdsDie(role) &&
      input(part(record).at("dice").at(name), { "aria-label": `Die of ${name}`, placeholder: die }),
    h("span.cells", values.join("\n")),
  );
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
