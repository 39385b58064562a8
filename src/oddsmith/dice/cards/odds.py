"""`cards`: the chance that a hand holds what is wanted."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from oddsmith.advice import Option
from oddsmith.dice.cards.conditions import all_of, read_want
from oddsmith.dice.cards.hypergeometric import hands_meeting
from oddsmith.dice.die import Die, die_of
from oddsmith.dice.distribution.polynomials import binomials
from oddsmith.dice.distribution.ways import Ways
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import KINDS
from oddsmith.report.figures import as_whole, figure
from oddsmith.report.result import Result
from oddsmith.report.words import count_of

_WHOLE_DECK = 120  # up to this many cards, the table by cards drawn runs to the last of them


@dataclass(frozen=True)
class CardOdds(Result):
    """`p` is the chance that every condition holds. `by_cards_drawn[n]` is `p` for n cards, and
    `in_hand` has, for each kind, the die of how many of it are drawn."""

    name: str
    p: Fraction
    kinds: Mapping[str, int]
    deck: int
    draw: int
    want: tuple[str, ...]
    by_cards_drawn: tuple[Fraction, ...]
    in_hand: Mapping[str, Die]


def cards(
    kinds: Mapping[str, int] | Iterable[str] | str,
    *,
    deck: int,
    draw: int,
    want: str | Iterable[str] = (),
) -> CardOdds:
    """The chance that `draw` cards from a deck of `deck` meet every condition in `want`.

    `kinds` is `{"lands": 24}`, or text such as `"aces=4 kings=4"`. A condition is text such as
    `"2<=lands<=5"`. With none, at least one card of each kind is wanted.
    """
    copies = _read_kinds(kinds)
    deck, draw = as_whole(deck, "The size of the deck"), as_whole(draw, "The number drawn", 0)
    _check_sizes(copies, deck, draw)
    texts = _texts(want, "A condition is text, such as 'lands>=2'")
    texts = texts or [f"{name}>=1" for name in copies]
    KINDS.check(len(texts), "This question")
    wants = [read_want(text, list(copies)) for text in texts]
    most = min(deck, max(_WHOLE_DECK, draw + draw // 2))
    met = hands_meeting(list(copies.values()), deck, wants, most)
    chances = tuple(map(Fraction, met, binomials(deck, most)))
    in_hand = {kind: _drawn(size, deck, draw) for kind, size in copies.items()}
    return CardOdds(
        all_of(texts, wants), chances[draw], copies, deck, draw, tuple(texts), chances, in_hand
    )


def _texts(given: object, form: str) -> list[str]:
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for item in items:
        if not isinstance(item, str):
            raise OddsmithError(f"{form}, not {quoted(item)}.")
    return [str(item).strip() for item in items]


def _read_kinds(kinds: Mapping[str, int] | Iterable[str] | str) -> dict[str, int]:
    if isinstance(kinds, str):
        kinds = filter(str.strip, re.split(r"(?<=\d)[\s,;]+(?=\D|\d\w*=)", kinds))
    form = "A kind of card is written NAME=NUMBER, such as lands=24"
    pairs = (
        kinds.items()
        if isinstance(kinds, Mapping)
        else (_pair(t, form) for t in _texts(kinds, form))
    )
    copies: dict[str, int] = {}
    for name, count in pairs:
        if not isinstance(name, str) or not name.strip() or name.strip().isdecimal():
            raise OddsmithError(
                f"A kind of card needs a name that is not a number, not {quoted(name)}."
            )
        if name.strip().casefold() in map(str.casefold, copies):
            raise OddsmithError(f"The kind {quoted(name)} is given twice. Give each kind once.")
        copies[name.strip()] = as_whole(count, f"The number of {quoted(name)}", 0)
        KINDS.check(len(copies), "This deck")
    if not copies:
        raise OddsmithError("Name at least one kind of card, such as lands=24.")
    return copies


def _pair(text: str, form: str) -> tuple[str, str]:
    name, equals, count = text.rpartition("=")
    if not equals or name.endswith(("<", ">", "!", "=")):
        hint = f" Each condition needs its own {Option('want')}." if set(text) & set("<>!") else ""
        raise OddsmithError(f"{form}, not {quoted(text)}.{hint}")
    return name, count


def _check_sizes(copies: Mapping[str, int], deck: int, draw: int) -> None:
    if (named := sum(copies.values())) > deck:
        raise OddsmithError(
            f"The kinds named come to {count_of(named, 'card')}, but the deck has only"
            f" {figure(deck)}. Count each card under one kind alone, or make the deck bigger."
        )
    if draw > deck:
        raise OddsmithError(
            f"You cannot draw {count_of(draw, 'card')} from a deck of {figure(deck)}."
        )


def _drawn(copies: int, deck: int, draw: int) -> Die:
    own, others = binomials(copies, draw), binomials(deck - copies, draw)
    weights = {n: ways * others[draw - n] for n, ways in enumerate(own) if draw - n < len(others)}
    return die_of(Ways(weights, sum(weights.values())))
