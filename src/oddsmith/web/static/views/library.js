// My work: everything that has been kept, to open, download, load or bring back.

import { button, h } from "../lib/dom.js";
import { chooseFiles } from "../lib/files.js";
import { setup } from "../lib/server.js";
import { counted, equal } from "../lib/values.js";
import { removeItem } from "../controls/picker.js";
import { go } from "../frame/address.js";
import { say, trying } from "../frame/toast.js";
import { choose } from "../work/choices.js";
import { all, edit, fieldsOf, isExample, own, titleOf } from "../work/items.js";
import { KINDS } from "../work/kinds.js";
import { load, saveWork } from "../work/transfer.js";

const NAMED = Object.keys(KINDS).filter((kind) => KINDS[kind].noun);

const isWorthListing = (item) =>
  !item.served && (item.name || !equal(fieldsOf(item), KINDS[item.kind].blank));
const kept = (kind) => own(kind).filter(isWorthListing);

export const saveEverything = trying(() => saveWork(NAMED.flatMap(kept)));

export async function loadWork(files) {
  say(`Loaded ${counted((await load(files)).length, "item")}.`, { undoable: true });
}

export const library = {
  id: "work",
  tab: "My work",
  title: "My work",
  kinds: [],
  page() {
    const kinds = NAMED.filter((kind) => kept(kind).length);
    const removed = NAMED.flatMap(all).filter(
      (item) => item.removed && !isExample(item) && isWorthListing(item),
    );
    return [
      h(
        "p",
        "Everything that you make is kept as you type, on this computer, in ",
        h("code", setup.store),
        ".",
      ),
      h(
        "div.buttons",
        button("Download everything", saveEverything, "primary", { disabled: !kinds.length }),
        button(
          "Load a file of work",
          trying(async () => loadWork(await chooseFiles({ accept: ".json" }))),
        ),
      ),
      !kinds.length && h("p.empty", "Nothing yet. Change any example, and it becomes yours."),
      h(
        "div.shelves",
        kinds.map((kind) =>
          h("section", h("h3", KINDS[kind].plural), h("ul", kept(kind).toReversed().map(entry))),
        ),
      ),
      removed.length > 0 &&
        h("section", h("h3", "Removed in the last month"), h("ul", removed.map(removedEntry))),
    ];
  },
};

function entry(item) {
  const title = titleOf(item);
  const open = () => {
    choose(item.kind, item.id);
    go(KINDS[item.kind].view);
  };
  return h(
    "li",
    button(title, open, "link title"),
    button(
      "Download",
      trying(() => saveWork([item])),
      "link",
      { "aria-label": `Download ${title}` },
    ),
    button("Remove", () => removeItem(item), "link", { "aria-label": `Remove ${title}` }),
  );
}

function removedEntry(item) {
  const title = titleOf(item);
  const restore = () => edit(item, { removed: false }, `bringing back ${title}`);
  return h(
    "li",
    h("span.title", `${title} (${KINDS[item.kind].noun})`),
    button("Bring back", restore, "link", { "aria-label": `Bring back ${title}` }),
  );
}
