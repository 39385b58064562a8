// A randomizer's family and settings. It remembers what was typed under other families.

import { setup } from "../lib/server.js";
import { part } from "../work/items.js";
import { fromSpec, settingsOf } from "../work/specs.js";
import { box, group, menu, row, rows, tick } from "./fields.js";

const FAMILIES = {
  dice: ["Plain dice", "Every try has the same chance, whatever came before."],
  deck: [
    "Hit and miss deck",
    "Dealt to the end, then shuffled. Some of its hits can be put on top each time.",
  ],
  cards: ["Numbered cards", "A deck numbered from 1, in which the high cards hit."],
  split: ["Several small decks", "The hits and misses are shared among decks, used in turn."],
  bag: ["Bag of items", "Each item is dealt before the bag is filled again."],
  loot: ["Items by weight", "Each try gives one item, whatever came before."],
  prd: ["Rising chance (PRD)", "The chance grows with each miss, and averages the hit rate."],
  pity: ["Pity timer", "After many misses the chance rises, or a hit is certain, or both."],
  breaker: ["Streak breaker", "A run of misses forces a hit, which raises the true rate."],
  entropy: ["Entropy counter", "Each try adds the rate to a counter, which hits at 100%."],
  capped: ["Capped misses", "As random as can be, at just this rate and with no longer run."],
};
const SETTINGS = {
  rate: "Hit rate",
  hits: "Hits",
  misses: "Misses",
  top: "On top",
  size: "Cards",
  hit: "Hit from",
  parts: "Decks",
  soft: "Rises from try",
  step: "Rises by",
  hard: "Certain on try",
  featured: "Featured",
  longest: "Most misses",
};

/** `at` is its place among the randomizers of the question. */
export function randomizer(item, at = 0) {
  const own = part(item, [], `specs.${at}`);
  const families = Object.keys(setup.families).map((name) => [name, FAMILIES[name]?.[0] ?? name]);
  const isServed = setup.randomizers?.length || item.family === "served";
  const others = [
    ["written", "A roll, or written out"],
    ...(isServed ? [["served", `From ${setup.file ?? "a file"}`]] : []),
  ];
  return group(
    menu(own.at("family"), [...families, ...others], {
      label: "Kind",
      help: FAMILIES[item.family]?.[1],
    }),
    settings(own, item.family),
  );
}

function settings(own, family) {
  if (family === "served")
    return menu(
      own.at("own"),
      (setup.randomizers ?? []).map((name) => [name, name]),
      { label: "Its name" },
    );
  if (!setup.families[family])
    return box(own.at("text"), { label: "It hits when", placeholder: "such as d20+5 >= 15" });
  if (!settingsOf(family).length) {
    const columns = [
      { title: "Item", width: 2 },
      { title: family === "bag" ? "Copies" : "Weight", placeholder: "1" },
    ];
    return group(
      rows(own.at("items"), columns, { label: "Items", adds: "Add an item" }),
      family === "bag" && tick(own.at("no_repeats"), "No repeat across a refill"),
    );
  }
  const { example, needed } = setup.families[family];
  const placeholder = (key) =>
    needed.includes(key) ? `e.g. ${fromSpec(example).settings[key]}` : "none";
  return row(
    settingsOf(family).map((key) =>
      box(own.at("settings").at(key), {
        label: SETTINGS[key] ?? key,
        placeholder: placeholder(key),
      }),
    ),
  );
}
