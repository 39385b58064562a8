// The tabs, the views within a tab, and what is wrong with the server, if anything is.

import { button, h } from "../lib/dom.js";
import { setup } from "../lib/server.js";
import { nextRedo, nextUndo } from "../work/history.js";
import { hasUnsent, link } from "../work/store.js";
import { saveEverything } from "../views/library.js";
import { iconButton } from "./icons.js";
import { isDark, switchTheme } from "./theme.js";
import { redoing, undoing } from "./toast.js";

const lastIn = {}; // the view that each tab was left on

const linkTo = (id, words, isHere) =>
  h("a", { href: `#${id}`, "aria-current": isHere ? "page" : null }, words);

export function header(views, view) {
  lastIn[view.tab] = view.id;
  const tabs = [...new Set(views.map(({ tab }) => tab))];
  const firstIn = (tab) => views.find((each) => each.tab === tab).id;
  return [
    h("h1", h("img", { src: "/static/icon.svg", alt: "", width: 26, height: 26 }), "Oddsmith"),
    h(
      "nav.tabs",
      { "aria-label": "Questions" },
      tabs.map((tab) => linkTo(lastIn[tab] ?? firstIn(tab), tab, tab === view.tab)),
    ),
    h(
      "div.tools",
      iconButton("undo", `Undo ${nextUndo() ?? ""}`.trim(), undoing, { disabled: !nextUndo() }),
      iconButton("redo", `Redo ${nextRedo() ?? ""}`.trim(), redoing, { disabled: !nextRedo() }),
      iconButton(isDark() ? "sun" : "moon", isDark() ? "Light theme" : "Dark theme", switchTheme),
    ),
  ];
}

export function siblings(views, view) {
  const others = views.filter(({ tab }) => tab === view.tab);
  return h(
    "nav.views",
    { "aria-label": "Views" },
    others.map(({ id }) => linkTo(id, setup.views[id], id === view.id)),
  );
}

export function alarm() {
  if (!link.isGone && !link.fault) return [];
  const waiting = hasUnsent()
    ? " Your latest changes are held in this window until it is back at this address."
    : "";
  const words = link.isGone
    ? `Oddsmith has stopped. Start it again with: oddsmith serve.${waiting}`
    : `Your work is not being kept. ${link.fault}`;
  return [h("span", words), hasUnsent() && button("Download my work", saveEverything)];
}
