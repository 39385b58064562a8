"""The abilities that a spreadsheet can name, and their parameters."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from oddsmith.abilities.cast import template_rules as rules
from oddsmith.abilities.cast.ability import Ability, Body
from oddsmith.abilities.cast.cells import (
    read_claims,
    read_faces,
    read_faces_or_choice,
    read_moment,
    read_spaces,
    read_tokens,
    read_victim,
)
from oddsmith.abilities.cast.names import plain_name
from oddsmith.errors import OddsmithError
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
        try:
            return self.convert(value, f"The parameter {self.name}")
        except OddsmithError as error:
            raise OddsmithError(error.problem, option=self.name) from None


@dataclass(frozen=True)
class Template:
    name: str
    help: str
    function: Body
    parameters: tuple[Parameter, ...]
    aliases: tuple[str, ...] = ()
    for_tokens: Body | None = None  # takes the place of the function when the row gives tokens
    on_rivals: bool = False

    def filled(self, name: str, given: dict[str, str], outermost: bool) -> Ability:
        """The ability that a row describes. `given` holds a value for every parameter."""
        readers = {parameter.name: parameter.read for parameter in self.parameters}
        settings: dict[str, Any] = {key: read(given[key]) for key, read in readers.items()}
        count = settings.pop("tokens", None)
        function = self.function if count is None else self.for_tokens or self.function
        others = {key: read for key, read in readers.items() if key != "tokens"}
        return Ability(function, name, count, outermost, settings, others, self.on_rivals, True)


_SUM_OF_FACTS = re.compile(
    r"[-+*/].*\b(roll|space|gap|lead|place)\b", re.IGNORECASE
)  # bonus + roll
_from_zero = partial(as_whole, least=0)

_ALL = (
    Template("change faces", "Some rolls count as another number.", rules.change_faces, (
        Parameter("faces", "the rolls that change", None, "2 4 6", read_faces),
        Parameter("to", "what they become", None, "6"),
    ), ("change face", "change")),
    Template("add bonus", "Add to the roll, or take away from it.", rules.add_bonus, (
        Parameter("bonus", "the spaces added", None, "1"),
        Parameter("faces", "the rolls that earn it", "all", "1 to 3", read_faces),
    ), ("add a bonus", "bonus", "add")),
    Template("pick one", "Roll several times and pick one roll.", rules.pick_one, (
        Parameter("rolls", "how many rolls to pick from", "2", "2", as_whole),
    ), ("pick one of n", "pick one of", "pick")),
    Template("reroll", "Roll again and keep the new roll.", rules.reroll, (
        Parameter("times", "the most rerolls in a turn", "1", "1", _from_zero),
        Parameter("faces", "the rolls that are rerolled", "choice", "1", read_faces_or_choice),
        Parameter("tokens", "the rerolls in a whole race", "unlimited", "3", read_tokens),
    ), ("re roll",), rules.reroll_for_a_token),
    Template(
        "push your luck", "Stop, or add another roll and bust if it is lower than the last.",
        rules.push_your_luck, (
        Parameter("pushes", "the most extra rolls", "1", "1", _from_zero),
        Parameter("bust", "the move after a bust", "0", "0"),
    ), ("push luck", "press your luck", "push")),
    Template("bluff", "Roll in secret and claim a move. The rival may challenge.", rules.bluff, (
        Parameter("claims", "what may be claimed", "1 to 6", "1 to 6", read_claims),
        Parameter("times", "multiplies a true claim that is challenged", "1", "1"),
        Parameter("bonus", "is added to a true claim that is challenged", "0", "3"),
        Parameter("caught", "the move after a lie is caught", "0", "0"),
    )),
    Template("tokens", "Spend a token to multiply a move or add to it.", rules.tokens, (
        Parameter("tokens", "the tokens for a whole race", "1", "2", _from_zero),
        Parameter("times", "multiplies the move", "1", "3"),
        Parameter("bonus", "is added to the move", "0", "0"),
        Parameter("when", "spend before or after the roll", "before", "before", read_moment),
    ), ("token",)),
    Template("catch up", "Move further when behind the leader.", rules.catch_up, (
        Parameter("bonus", "the spaces added", None, "2"),
        Parameter("behind", "the least gap to the leader that earns it", "1", "5", as_whole),
    ), ("catchup", "catching up", "underdog")),
    Template("push rival", "On some rolls, send a rival back.", rules.push_rival, (
        Parameter("spaces", "how far back the rival goes", None, "3"),
        Parameter("faces", "the rolls that allow it", "all", "1 2", read_faces),
        Parameter("who", "leader, last, all or choice", "leader", "leader", read_victim),
        Parameter("tokens", "the pushes in a whole race", "unlimited", "2", read_tokens),
    ), ("push a rival", "push rivals", "push back", "shove"), rules.push_rival_for_a_token),
    Template("swap", "On some rolls, may change places with a rival first.", rules.swap_places, (
        Parameter("faces", "the rolls that allow it", "all", "1", read_faces),
        Parameter("tokens", "the swaps in a whole race", "unlimited", "1", read_tokens),
    ), ("swap places", "switch places", "change places"), rules.swap_for_a_token),
    Template("force reroll", "Make a rival roll again and keep the new roll.", rules.reroll, (
        Parameter("tokens", "the rerolls in a whole race", "unlimited", "2", read_tokens),
        Parameter("faces", "the rolls that are rerolled", "choice", "6", read_faces_or_choice),
        Parameter("times", "the most rerolls of one roll", "1", "1", _from_zero),
    ), ("force a reroll", "force re roll", "rival reroll", "jinx"), rules.reroll_for_a_token, True),
)  # fmt: skip

TEMPLATES = {template.name: template for template in _ALL}
PARAMETERS = {parameter.name for template in _ALL for parameter in template.parameters}
SPELLINGS = {plain_name(name): t for t in _ALL for name in (t.name, *t.aliases)}


def template_in(rule: str) -> tuple[Template, str] | None:
    """The template that a cell names, and any parameters written after it."""
    words = list(re.finditer(r"[a-z]+", rule[:40], re.IGNORECASE))
    for last in reversed(words):
        if template := SPELLINGS.get(plain_name(rule[: last.end()])):
            rest = rule[last.end() :].strip(" :,;()")
            return None if _SUM_OF_FACTS.match(rest) else (template, rest)
    return None
