// Pasted cells, or uploaded files. Each upload is an item of its own, with its own reading.

import { button, h } from "../lib/dom.js";
import { chooseFiles } from "../lib/files.js";
import { fetched, Refusal } from "../lib/server.js";
import { attempt } from "../lib/values.js";
import { trying } from "../frame/toast.js";
import { edit, isExample, part } from "../work/items.js";
import { KINDS } from "../work/kinds.js";
import { load } from "../work/transfer.js";
import { code } from "./code.js";
import { hint } from "./fields.js";
import { loadInto } from "./picker.js";

const FOUNDRY_CHAT = /(^|\/)(messages\/[^/]+|messages\.db|chat\.db|world\.json)$/;
const PLAIN_TEXT = /\.(csv|tsv|txt)$/i;
const LARGEST_EDITED = 100_000; // bytes

const firstLine = (text) => text.split("\n")[0];

/** The fields that say how to read an item's sheet, as they are before any is set. */
export function unread({ kind }) {
  const { reading, blank } = KINDS[kind];
  return Object.fromEntries(reading.map((key) => [key, blank[key]]));
}

export function sheet(item, label, formats) {
  const takesMany = item.kind === "record";
  const oninput = ({ target: { value } }) => {
    const isAnother = isExample(item) || firstLine(value) !== firstLine(item.sheet);
    edit(item, { sheet: value, ...(isAnother && unread(item)) }, "typing", `${item.id} sheet`);
  };
  const names = item.files.map(([name]) => name);
  return h(
    "div.group",
    names.length
      ? h(
          "p.file",
          { "data-path": "sheet" },
          h("b", names.slice(0, 3).join(", ")),
          names.length > 3 && ` and ${names.length - 3} more`,
          hint("As it was when you chose it. If it has changed, choose it again."),
          names.length === 1 &&
            PLAIN_TEXT.test(names[0]) &&
            button(
              "Edit it here",
              trying(() => takeAsText(item)),
              "link",
            ),
        )
      : code(part(item).at("sheet"), { label, oninput, wrap: "off" }),
    h(
      "div.drop",
      h(
        "div.buttons",
        button(
          takesMany ? "Choose files" : "Choose a file",
          loadInto(item.kind, { multiple: takesMany }),
        ),
        takesMany && button("Choose a folder", trying(loadWorld)),
      ),
      hint(`Or drop ${formats} anywhere on the page.`),
    ),
  );
}

async function takeAsText(item) {
  const [[name, key]] = item.files;
  const bytes = await (await fetched(`files/${key}`)).arrayBuffer();
  if (bytes.byteLength > LARGEST_EDITED)
    throw new Refusal({
      error: `${name} is too long to edit here. Change it, and choose it again.`,
    });
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  if (text === null)
    throw new Refusal({
      error: `${name} is not in UTF-8. Copy its cells, and paste them instead.`,
    });
  const sheet = text.replace(/\r\n?/g, "\n");
  edit(item, { name: item.name || name, sheet, files: [] }, `opening ${name}`);
}

async function loadWorld() {
  const files = await chooseFiles({ webkitdirectory: true });
  const chat = files.filter((file) => FOUNDRY_CHAT.test(file.webkitRelativePath));
  if (!chat.length)
    throw new Refusal({
      error: "That folder has no Foundry chat. Choose a world's folder, or choose files.",
    });
  await load(chat, "record");
}
