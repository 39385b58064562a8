"""The abilities that a spreadsheet can name, and their parameters."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from oddsmith.abilities.cast import template_rules as stock
from oddsmith.abilities.cast.ability import Ability, Body
from oddsmith.abilities.cast.cells import (
    read_claims,
    read_faces,
    read_faces_or_choice,
    read_moment,
    read_spaces,
    read_tokens,
)
from oddsmith.abilities.cast.names import plain_name
from oddsmith.report.figures import as_whole


@dataclass(frozen=True)
class Parameter:
    """A `default` of None means that the row must give a value."""

    name: str
    help: str
    default: str | None
    example: str
    convert: Callable[[object, str], object] = read_spaces

    def read(self, value: object) -> object:
        return self.convert(value, f"The parameter {self.name}")


@dataclass(frozen=True)
class Template:
    name: str
    help: str
    function: Body
    parameters: tuple[Parameter, ...]
    aliases: tuple[str, ...] = ()

    def filled(self, name: str, given: dict[str, str], outermost: bool) -> Ability:
        """The ability that a row describes. `given` holds a value for every parameter."""
        readers = {parameter.name: parameter.read for parameter in self.parameters}
        settings: dict[str, Any] = {key: read(given[key]) for key, read in readers.items()}
        count = settings.pop("tokens", None)
        function = self.function
        if function is stock.reroll and count is not None:
            function = stock.reroll_for_a_token
        return Ability(function, name, count, outermost, settings, readers)


_from_zero = partial(as_whole, least=0)

_ALL = (
    Template("change faces", "Some rolls count as another number.", stock.change_faces, (
        Parameter("faces", "the rolls that change", None, "2 4 6", read_faces),
        Parameter("to", "what they become", None, "6"),
    ), ("change face", "change")),
    Template("add bonus", "Add to the roll, or take away from it.", stock.add_bonus, (
        Parameter("bonus", "the spaces added", None, "1"),
        Parameter("faces", "the rolls that earn it", "all", "1 to 3", read_faces),
    ), ("add a bonus", "bonus", "add")),
    Template("pick one", "Roll several times and pick one roll.", stock.pick_one, (
        Parameter("rolls", "how many rolls to pick from", "2", "2", as_whole),
    ), ("pick one of n", "pick one of", "pick")),
    Template("reroll", "Roll again and keep the new roll.", stock.reroll, (
        Parameter("times", "the most rerolls in a turn", "1", "1", _from_zero),
        Parameter("faces", "the rolls that are rerolled", "choice", "1", read_faces_or_choice),
        Parameter("tokens", "the rerolls in a whole race", "unlimited", "3", read_tokens),
    ), ("re roll",)),
    Template(
        "push your luck", "Stop, or add another roll and bust if it is lower than the last.",
        stock.push_your_luck, (
        Parameter("pushes", "the most extra rolls", "1", "1", _from_zero),
        Parameter("bust", "the move after a bust", "0", "0"),
    ), ("push luck", "press your luck", "push")),
    Template("bluff", "Roll in secret and claim a move. The rival may challenge.", stock.bluff, (
        Parameter("claims", "what may be claimed", "1 to 6", "1 to 6", read_claims),
        Parameter("times", "multiplies a true claim that is challenged", "1", "1"),
        Parameter("bonus", "is added to a true claim that is challenged", "0", "3"),
        Parameter("caught", "the move after a lie is caught", "0", "0"),
    )),
    Template("tokens", "Spend a token to multiply a move or add to it.", stock.tokens, (
        Parameter("tokens", "the tokens for a whole race", "1", "2", _from_zero),
        Parameter("times", "multiplies the move", "1", "3"),
        Parameter("bonus", "is added to the move", "0", "0"),
        Parameter("when", "spend before or after the roll", "before", "before", read_moment),
    ), ("token",)),
)  # fmt: skip

TEMPLATES = {template.name: template for template in _ALL}
PARAMETERS = {parameter.name for template in _ALL for parameter in template.parameters}
SPELLINGS = {plain_name(name): t for t in _ALL for name in (t.name, *t.aliases)}


def template_in(rule: str) -> tuple[Template, str] | None:
    """The template that a cell names, and any parameters written after it."""
    words = list(re.finditer(r"[a-z]+", rule[:40], re.IGNORECASE))
    for last in reversed(words):
        if template := SPELLINGS.get(plain_name(rule[: last.end()])):
            return template, rule[last.end() :].strip(" :,;()")
    return None
