"""A sheet's rule in dice notation that names the roll, the space or the gap to the leader."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from oddsmith.abilities.cast.ability import Ability, Body, Move
from oddsmith.abilities.model.base_roll import whole_die
from oddsmith.abilities.model.facts import furthest
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.notation.formulas import Formula, parameters
from oddsmith.report.figures import as_fraction
from oddsmith.report.words import listing
from oddsmith.rules import roll
from oddsmith.rules.forks import holds_rules

holds_rules(__file__)

NAMES = {
    "roll": "the usual roll",
    "space": "the space that it stands on",
    "gap": "the spaces that it is behind the leader",
    "lead": "the spaces that it is ahead of everybody",
    "place": "1 for the leader, 2 for the next",
    "track": "the track's length",
}
_TAKEN = ("move", "me", "rivals", "mover", "formula", "tokens")


def formula_ability(name: str, rule: str, given: Mapping[str, str], outermost: bool) -> Ability:
    """Any other name in the rule is a parameter, which the row or the rule must give a value."""
    found = parameters(rule, names=[*NAMES, *given])
    defaults = {key.casefold(): default for key, default in found.items()}
    own = {key: default for key, default in defaults.items() if key not in NAMES}
    for key in given:
        if key in NAMES:
            raise OddsmithError(f"{key} is {NAMES[key]}, and cannot be given a value.", option=key)
        if key not in own:
            raise unknown("parameter", key, own, f"the rule {quoted(rule)}", option=key)
    settings: dict[str, object] = {}
    for key, default in own.items():
        if key in _TAKEN:
            problem = f"A rule cannot use {key}. It can use {listing(NAMES)}."
            raise OddsmithError(problem, option="rule")
        if key not in given and default is None:
            missing = unknown("fact", key, NAMES, option="rule")
            raise missing.saying(f"{missing} For a parameter, give its value, like {key}=2.")
        settings[key] = _number(key, given.get(key, default))
    function: Body = by_space if "space" in defaults else by_roll
    if {"gap", "lead", "place"} & {*defaults}:
        function = by_rivals
    readers = {key: partial(_number, key) for key in settings}
    settings["formula"] = Formula(rule, [*NAMES, *own])
    return Ability(function, name, None, outermost, settings, readers, in_sheet=True)


def by_roll(move: Move, track: int, formula: Formula, **values: Any) -> int:
    if "roll" in map(str.casefold, formula.parameters):
        values["roll"] = move()
    die = formula.die({**values, "track": track})
    spaces: int = roll(whole_die(die, name=formula.text))
    return spaces


def by_space(move: Move, me: int, track: int, formula: Formula, **values: Any) -> int:
    if "space" in map(str.casefold, formula.parameters):
        values["space"] = int(me)
    return by_roll(move, track, formula, **values)


def by_rivals(
    move: Move, me: int, rivals: tuple[int, ...], track: int, formula: Formula, **values: Any
) -> int:
    """Only the facts that are used are worked out, so that few positions need telling apart."""
    used = set(map(str.casefold, formula.parameters))
    if "gap" in used:
        values["gap"] = int(furthest([me, *rivals]) - me)
    if "lead" in used:
        values["lead"] = int(furthest([me - furthest(rivals), 0]))
    if "place" in used:
        values["place"] = 1 + sum(rival > me for rival in rivals)
    return by_space(move, me, track, formula, **values)


def _number(key: str, value: object) -> object:
    try:
        number = as_fraction(value, f"The parameter {key}")
    except OddsmithError as error:
        raise OddsmithError(error.problem, option=key) from None
    return int(number) if number.denominator == 1 else number
