// The kinds of thing that a person's work is made of. Each has the fields of its `blank`.
//
// A kind with a `noun` has many items, which are named and listed. Any other is one view's
// settings. Changing a `content` field of an example makes it the person's own.

import { counted } from "../lib/values.js";
import { specOf } from "./specs.js";

const SHEET = { sheet: "", files: [] };
const SAMPLED = { simulate: "", seed: "" };
const READING = {
  die: "",
  dice: {},
  column: [],
  ignore: [],
  by: [],
  faces: "",
  read_as: "",
};
const RISKS = { alpha: "", tolerance: "" };

const firstLine = (text) => text.trim().split("\n")[0];
const sheetTitle = ({ files, sheet }) =>
  [...new Set(files.map(([name]) => name.split("/")[0]))].join(", ") || firstLine(sheet);

export const KINDS = {
  rolls: {
    noun: "set of rolls",
    plural: "Rolls",
    view: "odds",
    content: ["rolls"],
    blank: {
      rolls: "",
      parameters: {},
      chart: "exactly",
      dialect: "",
      percentile: [],
      ranks: false,
      exact: false,
      explain: false,
    },
    title: ({ rolls }) =>
      rolls
        .trim()
        .split(/\s*\n\s*/)
        .join(", "),
  },
  program: {
    noun: "program",
    plural: "Programs",
    view: "anydice",
    content: ["program"],
    blank: { program: "", parameters: {}, chart: "exactly", percentile: [], exact: false },
    title: ({ program }) => firstLine(program),
  },
  hand: {
    noun: "hand",
    plural: "Hands of cards",
    view: "cards",
    content: ["deck", "draw", "kinds", "want"],
    blank: {
      deck: "",
      draw: "",
      kinds: [["", ""]],
      want: [],
      sweep: [],
      percentile: [],
      exact: false,
    },
    title: ({ kinds, deck }) => deck && `${kinds.map(([name]) => name).join(", ")} in ${deck}`,
  },
  randomizer: {
    noun: "randomizer",
    plural: "Randomizers",
    view: "export",
    content: ["family", "settings", "items", "no_repeats", "text", "own"],
    blank: {
      family: "dice",
      settings: {},
      items: [["", ""]],
      no_repeats: false,
      text: "",
      own: "",
    },
    title: specOf,
  },
  loot: {
    noun: "loot table",
    plural: "Loot tables",
    view: "collect",
    content: ["source", "sheet", "files", "dice"],
    reading: ["table", "column", "read_as", "rarity", "independent"],
    blank: {
      ...SHEET,
      ...SAMPLED,
      source: "sheet",
      dice: "",
      want: [],
      protect: false,
      rolls: "",
      runs: [],
      players: "",
      price: "",
      sweep: [],
      percentile: [],
      table: "",
      column: "",
      read_as: "",
      rarity: "",
      independent: "",
    },
    title: (loot) =>
      loot.source === "sheet" ? sheetTitle(loot) : loot.source === "dice" && loot.dice,
  },
  log: {
    noun: "log",
    plural: "Game logs",
    view: "audit",
    content: ["sheet", "files"],
    reading: ["player", "attempt", "time", "result", "inputs", "only"],
    blank: {
      ...SHEET,
      hit: [],
      player: [],
      attempt: "",
      time: "",
      result: "",
      inputs: [],
      only: [],
      sort: false,
      gaps: false,
      alpha: "",
    },
    title: sheetTitle,
  },
  tally: {
    noun: "tally",
    plural: "Tallies",
    view: "live",
    content: ["rolls", "die"],
    startsBlank: true,
    blank: { die: "d6", rolls: [], goal: 0, ...RISKS },
    title: ({ die, rolls }) => `${die}, ${counted(rolls.length, "roll")}`,
  },
  record: {
    noun: "roll file",
    plural: "Roll files",
    view: "fair",
    content: ["sheet", "files"],
    reading: Object.keys(READING),
    blank: { ...SHEET, ...READING, ...RISKS, pool: false, explain: false, exact: false },
    title: sheetTitle,
  },
  cast: {
    noun: "cast",
    plural: "Casts",
    view: "balance",
    content: ["cast"],
    // Seats and the partner hold abilities' keys, so that they follow a change of name.
    blank: {
      cast: [],
      served: "",
      settings: {},
      show: "alone",
      partner: "",
      mode: "pairs",
      teams: [],
      play: "",
    },
    title: ({ cast, served }) =>
      served ||
      cast
        .map(({ name }) => name)
        .filter(Boolean)
        .join(", "),
  },
  board: {
    noun: "board",
    plural: "Boards",
    view: "race",
    content: ["track", "base", "board", "landing"],
    startsBlank: true,
    blank: { track: "40", base: "d6", board: [], landing: "" },
    title: ({ track, board }) =>
      `${track} spaces, ${board.length ? `${board.length} special` : "all plain"}`,
  },

  forecast: {
    blank: {
      specs: ["randomizer-0", "randomizer-1", "randomizer-2"],
      run: "8",
      hit: [],
      hits: "",
      price: "",
      damage: "",
      shortcut: false,
      sweep: [],
      percentile: [],
    },
  },
  players: {
    blank: {
      players: "10,000",
      per_hour: "100",
      hours: "10",
      inputs: [],
      in_turn: false,
      seed: "1",
    },
  },
  tuning: {
    content: ["rate", "longest", "frustrated", "run"],
    blank: { rate: "", longest: "", frustrated: "", run: "" },
  },
  shipping: { blank: { lang: "csharp", class_name: "Luck", namespace: "" } },
  plan: {
    content: ["die", "bias", "rolls"],
    blank: { die: "", bias: [], rolls: "", power: "", alpha: "" },
  },
  rating: {
    blank: {
      rivals: "",
      big: "",
      target: "",
      sweep: [],
      percentile: [],
      explain: false,
      exact: false,
    },
  },
  racing: { blank: { target: "", sweep: [], percentile: [], explain: false, ...SAMPLED } },
  rules: { blank: { rule: "" } },
  solving: {
    blank: {
      parameters: {},
      goal: "",
      minimize: false,
      at: [],
      policy: [],
      rival: "",
      target: "",
      percentile: [],
      long_run: false,
      explain: false,
      exact: false,
      ...SAMPLED,
    },
  },
  chosen: { blank: {} },
};
