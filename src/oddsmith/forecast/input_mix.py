"""The inputs that a game's draws are given, such as a mix of shown chances or of targets."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, product
from math import lcm, prod
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.inputs.settings import parse_sweep
from oddsmith.inputs.sweeps import setting_text
from oddsmith.limits import INPUT_VALUES
from oddsmith.randomizers.definition import Randomizer, rate_text
from oddsmith.randomizers.families.numbered import is_numbered
from oddsmith.randomizers.machine import summed
from oddsmith.report.figures import as_chance, as_fraction, as_whole
from oddsmith.report.words import listing

USUAL_DIE = 20
# An input of one of these names is a chance that the player is shown.
_SHOWN = ("rate", "shown", "chance")
_DICE = re.compile(r"[^'\"]*?(?<![A-Za-z])d[\d%\[F]")

Values = list[tuple[Any, Fraction]]


@dataclass(frozen=True)
class InputMix:
    """Each different draw's inputs, with its share of all draws.

    Draws are independent of each other unless they come `in_turn`. A target is one on a `die`.
    """

    draws: tuple[Mapping[str, Any], ...]
    shares: tuple[Fraction, ...]
    in_turn: bool = False
    die: int = USUAL_DIE
    doubts: tuple[Doubt, ...] = ()

    @property
    def values(self) -> dict[str, list[Any]]:
        return {name: [draw[name] for draw in self.draws] for name in self.draws[0]}

    @property
    def shown(self) -> list[Fraction] | None:
        """The chance that each draw claims to have, if its inputs say."""
        values = self.values
        if name := next((name for name in _SHOWN if name in values), None):
            numbers = [v for v in values[name] if isinstance(v, int | float | Fraction)]
            if len(numbers) == len(self.draws) and 0 <= min(numbers) <= max(numbers) <= 100:
                return [as_fraction(n) / (100 if max(numbers) > 1 else 1) for n in numbers]
        if all(type(target) is int for target in values.get("target", [None])):
            faces = (min(max(self.die + 1 - target, 0), self.die) for target in values["target"])
            return [Fraction(count, self.die) for count in faces]
        return None

    def mean(self, figures: Iterable[Any]) -> Any:
        return sum(share * figure for share, figure in zip(self.shares, figures, strict=True))

    def given_to(self, randomizer: Randomizer) -> list[dict[str, Any]]:
        """Each draw as this randomizer takes it. A built-in one is set to the chance shown."""
        taken = randomizer.inputs
        if taken and set(taken) <= self.draws[0].keys():
            draws = [{name: draw[name] for name in taken} for draw in self.draws]
            for name in (one.name for one in randomizer._inputs if one.is_percentage):
                if all(isinstance(draw[name], Fraction) and draw[name] <= 1 for draw in draws):
                    draws = [draw | {name: 100 * draw[name]} for draw in draws]  # typed as 35%
            return draws
        if randomizer._inputs:
            raise missing_inputs(randomizer)
        if not taken or (shown := self.shown) is None:
            raise _cannot_take(randomizer, list(self.draws[0]))
        if taken == ("rate",):
            return [{"rate": chance} for chance in shown]
        size = randomizer._machine.block or 0
        return [{"target": size + 1 - round(chance * size)} for chance in shown]

    def suited_to(self, randomizers: Sequence[Randomizer]) -> "InputMix":
        """With the die that a target is on, once every input is known to be used."""
        for randomizer in randomizers:
            self.given_to(randomizer)
        taken = {name for randomizer in randomizers for name in randomizer.inputs}
        converted = any(r._built_in and r.inputs[0] not in self.draws[0] for r in randomizers)
        shown_by = next((name for name in (*_SHOWN, "target") if name in self.draws[0]), "")
        if idle := [
            n for n in self.draws[0] if n not in taken and not (converted and n == shown_by)
        ]:
            raise _cannot_take(randomizers[0], idle)
        if shown_by != "target":
            return self
        decks = [r._machine.block for r in randomizers if is_numbered(r)]
        die = decks[0] if decks and decks[0] else USUAL_DIE
        guessed = converted and len(set(decks)) != 1
        doubt = Doubt(f"A target was taken as the least roll that hits on a d{die}.")
        return replace(self, die=die, doubts=self.doubts + (doubt,) * guessed)


def mix_of(inputs: object, in_turn: bool) -> InputMix | None:
    """From `{"shown": [35, 65]}`, `{"target": "2d6+4"}`, `"rate=10%,50%"` or a list of those."""
    lists: dict[str, Values] = {}
    doubts: list[Doubt] = []
    for name, given in _named(inputs):
        if name in lists:
            problem = f"{Option('inputs')} gives {name} twice. Give all its values at once."
            raise OddsmithError(problem, option="inputs")
        lists[name] = _checked(name, _values(name, given, in_turn), doubts)
    if not lists:
        if in_turn:
            needed = Option("inputs", {"rate": "10%,50%"})
            raise OddsmithError(
                f"{Option('in_turn', True)} needs values, such as {needed}.", option="inputs"
            )
        return None
    sizes = list(map(len, lists.values()))
    INPUT_VALUES.check(lcm(*sizes) if in_turn else prod(sizes), "This mix of inputs")
    if in_turn:
        turns = range(lcm(*sizes))
        draws = [{name: v[turn % len(v)][0] for name, v in lists.items()} for turn in turns]
        return InputMix(
            tuple(draws), (Fraction(1, len(draws)),) * len(draws), True, doubts=tuple(doubts)
        )
    ways = list(product(*(summed(values).items() for values in lists.values())))
    draws = [{name: value for name, (value, _) in zip(lists, way, strict=True)} for way in ways]
    shares = (prod((share for _, share in way), start=Fraction(1)) for way in ways)
    return InputMix(tuple(draws), tuple(shares), doubts=tuple(doubts))


def missing_inputs(randomizer: Randomizer) -> OddsmithError:
    inputs = randomizer._inputs
    examples = {
        one.name: ",".join(
            dict.fromkeys(setting_text(one.values[len(one.values) * n // 4]) for n in (1, 2, 3))
        )
        for one in inputs
    }
    return OddsmithError(
        f"{quoted(randomizer.name)} takes {listing(one.name for one in inputs)} with each draw. Say"
        f" which values the game will give it, as in {Option('inputs', examples)}.",
        option="inputs",
    )


def value_text(name: str, value: object) -> str:
    return (
        rate_text(value) if name == "rate" and isinstance(value, Fraction) else setting_text(value)
    )


def _cannot_take(randomizer: Randomizer, names: list[str]) -> OddsmithError:
    takes = (
        f"It takes {listing(randomizer.inputs)}."
        if randomizer.inputs
        else "Its odds are fixed: use dice, prd, entropy or cards, or a randomizer of your own."
    )
    problem = f"{quoted(randomizer.name)} has no input called {listing(names, 'or')}. {takes}"
    return OddsmithError(problem, option="inputs")


def _named(inputs: object) -> Iterable[tuple[str, object]]:
    if isinstance(inputs, Mapping):
        yield from inputs.items()
        return
    several = isinstance(inputs, Iterable) and not isinstance(inputs, str)
    for text in (
        inputs if isinstance(inputs, Iterable) and several else [inputs] * (inputs is not None)
    ):
        name, _, values = str(text).partition("=")
        if not name.strip() or not values.strip():
            problem = f"Write an input as NAME=VALUES, like rate=10%,50%, not {quoted(text)}."
            raise OddsmithError(problem, option="inputs")
        yield name.strip(), values.strip()


def _values(name: str, given: object, in_turn: bool) -> Values:
    if isinstance(given, str) and _DICE.match(given):
        from oddsmith.notation import odds

        given = odds(given)
    if isinstance(given, Die):
        if in_turn:
            problem = (
                f"Dice have no order. With {Option('in_turn', True)}, list the values of {name}."
            )
            raise OddsmithError(problem, option="inputs")
        total = sum(given.weights.values())
        return [(value, Fraction(ways, total)) for value, ways in given.weights.items()]
    if isinstance(given, str):
        given = parse_sweep(f"{name}={given}")[1]
    values: list[Any] = (
        list(islice(given, INPUT_VALUES.value + 1)) if isinstance(given, Iterable) else [given]
    )
    values = [value.item() if type(value).__module__ == "numpy" else value for value in values]
    if not values or not all(isinstance(value, Hashable) for value in values):
        raise OddsmithError(f"The input {name} needs a list of plain values.", option="inputs")
    return [(value, Fraction(1, len(values))) for value in values]


def _checked(name: str, values: Values, doubts: list[Doubt]) -> Values:
    """The built-in inputs are read here, so that every randomizer gets the same numbers."""
    try:
        if name == "target":
            return [(as_whole(value, "A target", -(2**31)), share) for value, share in values]
        if name != "rate":
            return values
        if all(type(value) is int for value, _ in values) and 1 < max(v for v, _ in values) <= 100:
            doubts.append(Doubt("The rates were read as percentages."))
            values = [(f"{value}%", share) for value, share in values]
        return [(as_chance(value_text(name, value), "A rate"), share) for value, share in values]
    except OddsmithError as error:
        raise OddsmithError(error.problem, option="inputs") from None
