// Links and tallies of version 1, which held their inputs in the address and in the browser.

import { ask, setup } from "../lib/server.js";
import { attempt } from "../lib/values.js";
import { abilitiesOf } from "./casts.js";
import { choose } from "./choices.js";
import { examples } from "./examples.js";
import { add, own, servedCast } from "./items.js";
import { KINDS } from "./kinds.js";
import { fromSpec } from "./specs.js";
import { bodyOf, put } from "./store.js";

const TALLY = "oddsmith.tally.";
const PLAYERS = { players: "10,000", per_hour: "100", hours: "10", seed: "1" };
const TRACK = { track: "40", base: "d6", cast: "" };

// What a link meant by each key that it left out.
const USUAL = {
  odds: { rolls: "4d6kh3\n3d6", chart: "exactly", dialect: "", exact: "", explain: "" },
  cards: { deck: "60", draw: "7", kinds: "lands=24", want: "2<=lands<=5", exact: "" },
  streaks: {
    specs: "dice:50%\ndeck:hits=10,misses=10,top=1\ncapped:50%,longest=6",
    run: "8",
    hit: "I",
    ...PLAYERS,
  },
  tune: { rate: "50%", longest: "5", frustrated: "", run: "", ...PLAYERS },
  export: { specs: "deck:hits=10,misses=10,top=1", lang: "csharp", name: "Luck", namespace: "" },
  live: { die: "d6" },
  fair: {
    rolls: "",
    die: "",
    column: "",
    read_as: "",
    alpha: "",
    tolerance: "",
    by: "",
    pool: "",
    explain: "",
  },
  plan: { die: "d20", bias: "20x2", rolls: "", power: "", alpha: "" },
  balance: { ...TRACK, show: "alone", partner: "firefly" },
  race: { ...TRACK, teams: "killer_croc\nbane" },
};

const lines = (text, by = "\n") =>
  text
    .split(by)
    .map((line) => line.trim())
    .filter(Boolean);
const pair = (text, mark) => [text.split(mark)[0], text.split(mark).slice(1).join(mark)];
const dieName = (die) =>
  die
    .trim()
    .toLowerCase()
    .replace(/^1?d?(\d+)$/, "d$1")
    .replace(/^df$/, "dF");
const randomizer = (spec) => ({ kind: "randomizer", ...fromSpec(spec) });

/** An item of a kind, with each field that the link has. A switch was on if it had any text. */
function item(kind, given, changes = {}) {
  const { blank } = KINDS[kind];
  const plain = Object.keys(blank).filter((key) => key in given && typeof blank[key] !== "object");
  const values = plain.map((key) => [
    key,
    typeof blank[key] === "boolean" ? given[key] !== "" : given[key],
  ]);
  return { kind, ...blank, ...Object.fromEntries(values), ...changes };
}

async function game(link, settings) {
  const isServed = setup.file && !link.cast;
  const rows = link.cast ? (await ask("table", { cast: link.cast })).rows : setup.cast;
  const cast = isServed ? [] : abilitiesOf(rows);
  const folded = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const keyOf = (name) =>
    isServed ? name : (cast.find((each) => folded(each.name) === folded(name))?.key ?? "");
  const source = isServed
    ? bodyOf(servedCast())
    : link.cast
      ? { cast }
      : { ...examples().cast[0], origin: "example" };
  return [item("board", link), { kind: "cast", ...source, ...settings(keyOf) }];
}

const ITEMS = {
  odds: (link) => [
    item("rolls", link, {
      chart: link.chart.replace(" ", "_"),
      dialect: link.dialect.replace("oddsmith", ""),
    }),
  ],
  cards: (link) => [
    item("hand", link, {
      kinds: lines(link.kinds).map((kind) => pair(kind, "=")),
      want: lines(link.want),
    }),
  ],
  streaks: (link) => [
    ...lines(link.specs).map(randomizer),
    item("forecast", link, { hit: lines(link.hit, ",") }),
    item("players", link),
  ],
  tune: (link) => [item("tuning", link), item("players", link)],
  export: (link) => [randomizer(link.specs), item("shipping", link, { class_name: link.name })],
  live(link) {
    const tally = own("tally").findLast(({ die }) => dieName(die) === dieName(link.die));
    const kept =
      own("tally").find(({ id }) => id === tallyId(link.die.trim().toLowerCase())) ?? tally;
    if (kept) choose("tally", kept.id);
    else add("tally", { die: link.die });
    return [];
  },
  // A link that held no rolls had an upload or a long paste, and the example is not that.
  fair: (link) => [
    item("record", link, {
      sheet: link.rolls,
      column: lines(link.column),
      by: link.by ? ["player"] : [],
    }),
  ],
  plan: (link) => [
    item("plan", link, { bias: lines(link.bias, /[\s,]+/).map((bias) => pair(bias, "x")) }),
  ],
  balance: async (link) => [
    ...(await game(link, (keyOf) => ({ show: link.show, partner: keyOf(link.partner) }))),
    item("rating", {}),
  ],
  async race(link) {
    const teams = lines(link.teams, /[\n,]/).map((team) => lines(team, "+"));
    const seats = (keyOf) => teams.map((team) => ({ members: team.map(keyOf), play: "" }));
    const settings = (keyOf) => ({ mode: teams.length ? "seats" : "pairs", teams: seats(keyOf) });
    return [...(await game(link, settings)), item("racing", {})];
  },
};

/** The items that a link stood for. */
export async function itemsOfLink(view, values) {
  return Object.hasOwn(ITEMS, view)
    ? ITEMS[view]({ ...USUAL[view], ...Object.fromEntries(values) })
    : [];
}

const tallyId = (die) => `tally-${location.port}-${die}`;

/** Copies each of the browser's tallies into the work, once. Gives the dice of any that it cannot. */
export function adoptTallies() {
  const keys =
    attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(TALLY))) ?? [];
  return keys
    .map((key) => key.slice(TALLY.length))
    .filter((die) => {
      const stored = attempt(() => JSON.parse(localStorage.getItem(TALLY + die)));
      if (stored?.version !== 1 || !Array.isArray(stored.rolls)) return true;
      if (stored.rolls.length && !bodyOf(tallyId(die))) {
        put(tallyId(die), { kind: "tally", die: dieName(die), rolls: stored.rolls.map(String) });
        choose("tally", tallyId(die));
      }
      return false;
    });
}
