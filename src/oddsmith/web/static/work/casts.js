// A cast's abilities: from the rows of a spreadsheet, and as a question takes them.

import { setup } from "../lib/server.js";

/** The rule of an ability that rolls `dice` of its own. */
export const OWN_DICE = "own dice";

export const templateOf = ({ rule }) =>
  Object.hasOwn(setup.templates, rule) ? setup.templates[rule] : null;

export function abilitiesOf(rows) {
  return rows.map(([name, rule, text, outermost], at) => {
    const known = Object.keys(templateOf({ rule })?.parameters ?? {});
    const parameters = parametersOf(text, known[0] ?? "value");
    // What the rule has no place for stays in view, to be mended.
    const strays = Object.keys(parameters).filter((key) => !known.includes(key));
    const rules = known.length ? { rule, dice: "" } : { rule: OWN_DICE, dice: rule };
    return { key: `row-${at}`, name, ...rules, parameters, strays, outermost: Boolean(outermost) };
  });
}

/** The names of the parameters in use. An ability also remembers those of rules that it once had. */
export function parameterNames(ability) {
  const strays = ability.strays.filter((key) => ability.parameters[key] || !templateOf(ability));
  return [...new Set([...Object.keys(templateOf(ability)?.parameters ?? {}), ...strays])];
}

export function castFields({ cast, served, settings }) {
  if (served) return { settings };
  const sent = (ability) => ({
    name: ability.name,
    rule: templateOf(ability) ? ability.rule : ability.dice,
    parameters: Object.fromEntries(
      parameterNames(ability).map((key) => [key, ability.parameters[key] ?? ""]),
    ),
    outermost: ability.outermost,
  });
  return { cast: cast.map(sent) };
}

/** From `faces=1, 2; to=6`. A value with no name is the `first` parameter's. */
function parametersOf(text, first) {
  const trimmed = (part) => part.replace(/^[\s,;]+|[\s,;]+$/g, "");
  const [bare, ...parts] = text.split(/\b([a-z]+) ?[=:]/i).map(trimmed);
  const pairs = parts.flatMap((key, at) => (at % 2 ? [] : [[key.toLowerCase(), parts[at + 1]]]));
  return Object.fromEntries(bare ? [[first, bare], ...pairs] : pairs);
}
