// How a file was read, as a small table whose columns can be given other roles.

import { h } from "../lib/dom.js";
import { select } from "../controls/fields.js";

const MOST_COLUMNS = 40;

export const howRead = (isOpen, ...parts) =>
  h("details.reading", { open: isOpen }, h("summary", "How it was read"), parts);

/** `roles` are pairs of a role and its words. `reassign` is given a column and its new role, and
 * `more` may give a column another control. */
export function columnTable(columns, { roles, reassign, disabled, more }) {
  const card = (column) => {
    const { name, role, values } = column;
    const chosen = { path: `role.${name}`, value: role, set: (given) => reassign(column, given) };
    return h(
      "div.column",
      { class: role },
      h("b", name),
      select(chosen, roles, { "aria-label": `Role of ${name}`, disabled }),
      more?.(column),
      h("span.cells", values.join("\n")),
    );
  };
  return [
    h("div.columns", columns.slice(0, MOST_COLUMNS).map(card)),
    columns.length > MOST_COLUMNS &&
      h("p.quiet", `The first ${MOST_COLUMNS} of ${columns.length} columns.`),
  ];
}
