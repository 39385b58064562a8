"""Every way that a `draw` can go: a card, a hand of cards, or the next try of a randomizer.

A randomizer takes part through its method `_draws()`, which gives each outcome with what to draw
from next and the chance of the two together.
"""

from collections import defaultdict
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

from oddsmith.dice import Deck
from oddsmith.dice.deck import less_one
from oddsmith.dice.outcomes import ordered
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import RULE_STEPS
from oddsmith.report.figures import as_whole
from oddsmith.report.words import count_of
from oddsmith.rules.states import running

Drawn = tuple[Any, Any]  # what came out, and what is left to draw from


class Several(NamedTuple):
    """What `draw(source, count)` asks for."""

    source: Any
    size: Any


def ways_to_draw(source: Any) -> tuple[list[Drawn], tuple[int, ...]]:
    """Each way, and their weights."""
    if type(source) is Several:
        return _several(source.source, as_whole(source.size, "The number of cards to draw", 0))
    if _is_randomizer(source):
        return _weighed(_tries(source))
    if not (counts := _deck(source).counts):
        raise OddsmithError("draw() was given an empty deck. Test len(deck) before drawing.")
    return [(card, less_one(source, card)) for card in counts], tuple(counts.values())


def refuse_stream() -> None:
    """A stream gives one sample, which a rule would pass off as the exact answer."""
    if running.get() is not None:
        raise OddsmithError(
            "A Stream cannot be drawn from inside a rule: it gives one sample, where a rule must"
            " follow every way that things can go. Start with a randomizer, as in luck ="
            ' prd("25%"), and draw it like a deck: hit, luck = draw(luck).'
        )


def _several(source: Any, count: int) -> tuple[list[Drawn], tuple[int, ...]]:
    if _is_randomizer(source):
        return _weighed(_tries_in_a_row(source, count))
    if count > len(_deck(source)):
        raise OddsmithError(
            f"draw() cannot take {count_of(count, 'card')} from a deck of {len(source):,}. Add the"
            f" discards back first, or take what is left: draw(deck, min({count}, len(deck)))."
        )
    hands = source.deal(count).rolls().weights if count else {(): 1}
    return [(hand, source - list(hand)) for hand in hands], tuple(hands.values())


def _tries(randomizer: Any) -> dict[Drawn, Fraction]:
    chances: dict[Drawn, Fraction] = defaultdict(Fraction)
    for outcome, after, chance in randomizer._draws():
        chances[outcome, after] += Fraction(chance)
    return {way: chance for way, chance in chances.items() if chance}


def _tries_in_a_row(randomizer: Any, count: int) -> dict[Drawn, Fraction]:
    """Like a hand of cards, the outcomes are sorted."""
    ways: dict[Drawn, Fraction] = {((), randomizer): Fraction(1)}
    steps = 0
    for _ in range(count):
        before, ways = ways, defaultdict(Fraction)
        steps += 100 * len(before)  # sorting and fractions cost about this many rolls
        RULE_STEPS.check(steps, "This draw", "Draw one at a time, in a loop.")
        for (hand, source), chance in before.items():
            for (outcome, after), p in _tries(source).items():
                ways[tuple(ordered([*hand, outcome])), after] += chance * p
    return ways


def _weighed(chances: dict[Drawn, Fraction]) -> tuple[list[Drawn], tuple[int, ...]]:
    whole = lcm(*(chance.denominator for chance in chances.values()))
    return list(chances), tuple(int(chance * whole) for chance in chances.values())


def _is_randomizer(source: Any) -> bool:
    return hasattr(type(source), "_draws")


def _deck(source: Any) -> Deck:
    if isinstance(source, Deck):
        return source
    if type(source).__name__ == "Stream":
        refuse_stream()
    raise OddsmithError(
        'draw() takes a deck, such as Deck([1, 2, 3]), or a randomizer, such as prd("25%"), not'
        f" {quoted(source)}."
    )
