// A randomizer's controls from a SPEC such as `prd:25%`, and a SPEC to name it by.

import { setup } from "../lib/server.js";

const UNNAMED = ["rate", "size"];

/** The settings that a family has. A family of items has none. */
export function settingsOf(name) {
  const family = setup.families[name];
  return family ? [...family.needed, ...family.optional] : [];
}

/** What the controls cannot show stays as it was written. */
export function fromSpec(spec) {
  const [family, rest = ""] = spec.trim().split(/:(.*)/s);
  const written = { family: "written", text: spec };
  if (!Object.hasOwn(setup.families, family) || rest.includes('"')) return written;
  const pairs = rest
    .split(",")
    .filter(Boolean)
    .map((part) => part.split("=").map((x) => x.trim()));
  const keys = settingsOf(family);
  if (!keys.length) {
    const items = pairs.filter(([item]) => item !== "repeats").map(([item, n = ""]) => [item, n]);
    return { family, items, no_repeats: /repeats=(no|false)/.test(rest) };
  }
  const named = pairs.map((pair) => (pair.length > 1 ? pair : [keys[0], pair[0]]));
  const settings = Object.fromEntries(named);
  const fits =
    named.every(([key]) => keys.includes(key)) && Object.keys(settings).length === named.length;
  return fits ? { family, settings } : written;
}

export function specOf({ family, settings, items, text, own }) {
  if (family === "written" || family === "served") return family === "served" ? own : text;
  const given = settingsOf(family).filter((key) => settings[key]);
  const parts = given.map((key) =>
    UNNAMED.includes(key) ? settings[key] : `${key}=${settings[key]}`,
  );
  return `${family}:${settingsOf(family).length ? parts : items.map(([item]) => item)}`;
}
