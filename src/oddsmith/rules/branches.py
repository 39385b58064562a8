"""From what a rule passes to `roll`, `chance`, `draw` or `choose`, to the branches of a fork."""

from collections.abc import Collection, Iterable, Sequence
from enum import Enum
from fractions import Fraction
from itertools import islice
from typing import Any

from oddsmith.dice import Deck, Die, Pool
from oddsmith.dice.outcomes import ordered
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import RULE_STEPS
from oddsmith.report.figures import as_chance
from oddsmith.rules.draws import ways_to_draw
from oddsmith.rules.forks import Fork, Player, Site
from oddsmith.rules.players import Figures, is_name
from oddsmith.rules.states import Placeholder

# Options of these types cannot change, and are equal from one replay to the next.
_PLAIN = frozenset({int, str, bool, float, Fraction, type(None), bytes, Figures})
_SHORT_RANGE = 10_000


def luck_fork(verb: str, source: Any, site: Site, hidden_from: frozenset[Player]) -> Fork:
    if verb == "chance":
        p = as_chance(source, "The chance in chance()")
        ways = {True: p.numerator, False: p.denominator - p.numerator}
        results = tuple(result for result in ways if ways[result])
        weights = tuple(ways[result] for result in results)
        return Fork(verb, results, site, hidden_from, source, results, None, weights)
    if verb == "draw":
        drawn, weights = ways_to_draw(source)
        cards = tuple(card for card, _ in drawn)
        return Fork(verb, cards, site, hidden_from, source, drawn, None, weights)
    die = _die(source)
    faces, weights = tuple(die.weights), tuple(die.weights.values())
    return Fork(verb, faces, site, hidden_from, source, faces, None, weights, Fraction(die.tail))


def choice_fork(
    verb: str, offered: Sequence[Any], by: Any, site: Site, hidden_from: frozenset[Player]
) -> Fork:
    if not is_name(by):
        raise OddsmithError(
            f"The player in choose(options, by=...) must be ME, RIVAL, a number or text, not"
            f" {quoted(by)}. Options go in one list: choose([a, b])."
        )
    if not offered:
        raise OddsmithError(
            "choose() was given no options. Return early when there is nothing to choose, or add"
            ' an option such as "pass".'
        )
    places = _distinct_places(offered)
    # Other options may be new objects each time, or be changed later, so only their count is kept.
    source = list(offered) if is_plain(offered) else len(offered)
    return Fork(verb, tuple(offered[at] for at in places), site, hidden_from, source, places, by)


def in_order(options: Any) -> list[Any]:
    """Options as a list, in an order that is the same on every run."""
    if type(options) is tuple or (type(options) is range and not options[_SHORT_RANGE:]):
        return list(options)
    if isinstance(options, Die | Pool | Deck):
        raise OddsmithError(
            "choose() takes a list of options, not a die or a deck. Use roll() or draw() for luck,"
            " or list the options: choose(range(1, 7))."
        )
    if isinstance(options, str | bytes) or not isinstance(options, Iterable):
        raise OddsmithError(
            f'choose() takes a list of options, like choose(["stop", "push"]), not'
            f" {quoted(options)}."
        )
    if isinstance(options, set | frozenset):
        return list(ordered(options))
    most = RULE_STEPS.value // 10
    offered = list(islice(options, most + 1))
    if len(offered) > most:
        raise RULE_STEPS.spent("Listing the options of this choice", "Offer fewer options.")
    return offered


def is_plain(options: Collection[Any]) -> bool:
    return _PLAIN.issuperset(map(type, options)) or all(
        type(option) in _PLAIN
        or isinstance(option, Enum)
        or (isinstance(option, tuple | frozenset) and is_plain(option))
        for option in options
    )


def luck_key(source: Any) -> Any:
    """What two sources of luck share when one fork can serve for both."""
    if isinstance(source, Die):  # a die of booleans equals a die of 0 and 1
        return Die, type(next(iter(source.weights))), source
    return type(source), source


def choice_key(offered: list[Any], by: Any) -> Any:
    """What two offers share when one fork can serve for both. None if that cannot be told."""
    if _PLAIN.issuperset(types := (*map(type, offered),)):
        return by, *offered, types
    return (by, *offered, _types(offered)) if is_plain(offered) else None


def _types(items: Sequence[Any]) -> tuple[Any, ...]:
    """The type of each item, and then of everything inside those that are tuples."""
    inner = [part for item in items if isinstance(item, tuple) for part in item]
    return *map(type, items), *(inner and _types(inner))


def identity(value: Any) -> Any:
    """What two options or results share when they are the same: their type and their value."""
    if type(value) is Placeholder:
        return Placeholder, value.rule, value.key, value.scale, value.shift
    if type(value) in (tuple, list):
        return type(value), *map(identity, value)
    return type(value), value


def same_result(first: Any, second: Any) -> bool:
    """Whether two results agree, as far as can be told: some objects equal only themselves."""
    if type(first) is Placeholder and type(second) is Placeholder:
        first, second = identity(first)[2:], identity(second)[2:]
    elif Placeholder in (type(first), type(second)):
        return False
    return not is_plain([first, second]) or first == second or first != first  # NaN


def _distinct_places(offered: Sequence[Any]) -> list[int]:
    keys = [identity(option) for option in offered]
    try:
        first: dict[Any, int] = {}
        return [at for at, key in enumerate(keys) if first.setdefault(key, at) == at]
    except TypeError:  # some cannot be hashed
        return [at for at, key in enumerate(keys) if keys.index(key) == at]


def _die(source: Any) -> Die:
    if isinstance(source, Die):
        return source
    if isinstance(source, Pool):
        return source.rolls()
    if isinstance(source, str):
        from oddsmith.notation import odds

        return odds(source)
    if isinstance(source, Deck):
        raise OddsmithError("A deck is drawn from, not rolled. Write: card, rest = draw(deck).")
    raise OddsmithError(
        f'roll() takes a die, such as d(6), Die([2, 3, 3, 4]) or "2d6", not {quoted(source)}.'
    )
