"""`cards`: the chance that a hand holds what is wanted."""

import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Required, TypedDict, Unpack, overload

from oddsmith.advice import Option
from oddsmith.dice.cards.conditions import all_of, read_want
from oddsmith.dice.cards.hypergeometric import hands_meeting
from oddsmith.dice.cost import one_budget
from oddsmith.dice.die import Die, die_of
from oddsmith.dice.distribution.polynomials import binomials
from oddsmith.dice.distribution.ways import Ways
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.inputs.percentiles import read_percentiles
from oddsmith.inputs.sweeps import SweepGrid, read_sweeps, settings_name
from oddsmith.limits import KINDS
from oddsmith.report.figures import as_whole, figure
from oddsmith.report.result import Result, Results
from oddsmith.report.words import count_of

Kinds = Mapping[str, int] | Iterable[str] | str

_FORM = "A kind of card is written NAME=NUMBER, such as lands=24"
_WORD = re.compile(r"(?<!\w)[^\W\d]\w*")
_BETWEEN_KINDS = re.compile(r"(=\s*(?:\d{1,3}(?:,\d{3})+(?![\w=])|\w+))[\s,;]+(?=[^=]*=)")
_WHOLE_DECK = 120  # up to this many cards, the table by cards drawn runs to the last of them


@dataclass(frozen=True)
class CardOdds(Result):
    """`p` is the chance that every condition holds. `by_cards_drawn[n]` is `p` for n cards, and
    `in_hand` has, for each kind, the die of how many of it are drawn. `percentiles` has the fewest
    cards that give each chance asked about, or None."""

    name: str
    p: Fraction
    kinds: Mapping[str, int]
    deck: int
    draw: int
    want: tuple[str, ...]
    by_cards_drawn: tuple[Fraction, ...]
    in_hand: Mapping[str, Die]
    settings: Mapping[str, Any] = field(default_factory=dict)
    percentiles: Mapping[str, int | None] = field(default_factory=dict)


@dataclass(frozen=True)
class CardSweep(Results[CardOdds]):
    sweep: SweepGrid


class CardQuestion(TypedDict, total=False):
    deck: Required[int | None]
    draw: Required[int | None]
    want: str | Iterable[str]
    settings: Mapping[str, Any] | None
    percentile: Any


@overload
def cards(kinds: Kinds, *, sweep: None = None, **question: Unpack[CardQuestion]) -> CardOdds: ...
@overload
def cards(
    kinds: Kinds, *, sweep: object, **question: Unpack[CardQuestion]
) -> CardOdds | CardSweep: ...
def cards(
    kinds: Kinds,
    *,
    deck: int | None,
    draw: int | None,
    want: str | Iterable[str] = (),
    settings: Mapping[str, Any] | None = None,
    sweep: Any = None,
    percentile: Any = None,
) -> CardOdds | CardSweep:
    """The chance that `draw` cards from a deck of `deck` meet every condition in `want`.

    `kinds` is `{"lands": 24}`, or text such as `"aces=4 kings=4"`. A condition is text such as
    `"2<=lands<=5"`. With none, at least one card of each kind is wanted.

    `settings` and `sweep` can give a kind, `deck` or `draw` (which may then be None), or a name
    that stands for a number, as in `"lands>=N"`. For each `percentile`, the answer has the fewest
    cards that give that chance.
    """
    fixed, pairs = dict(settings or {}), _pairs(kinds)
    grid, shares = read_sweeps(sweep, fixed), read_percentiles(percentile)
    texts = _texts(want, "A condition is text, such as 'lands>=2'")
    _check_used([*fixed, *grid.names], pairs, texts)
    answers = []
    with one_budget() if grid else nullcontext():
        for swept in grid.combinations():
            values = {name.casefold(): value for name, value in (fixed | swept).items()}
            copies = _read_kinds(pairs, values)
            sizes = _size("deck", deck, values), _size("draw", draw, values)
            odds = _odds(copies, *sizes, [_filled(text, values, copies) for text in texts])
            needed = {key: _cards_needed(odds, share) for key, share in shares.items()}
            name = settings_name(swept) or odds.name
            answers.append(replace(odds, name=name, settings=fixed | swept, percentiles=needed))
    return CardSweep(tuple(answers), grid) if grid else answers[0]


def _odds(copies: dict[str, int], deck: int, draw: int, texts: list[str]) -> CardOdds:
    _check_sizes(copies, deck, draw)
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


def _cards_needed(odds: CardOdds, share: Fraction) -> int | None:
    return next((n for n, p in enumerate(odds.by_cards_drawn) if p >= share), None)


def _size(name: str, given: int | None, values: Mapping[str, Any]) -> int:
    what, least = ("The size of the deck", 1) if name == "deck" else ("The number drawn", 0)
    if (size := values.get(name, given)) is None:
        raise OddsmithError(f"{what} is needed. Give it with {Option(name)}.", option=name)
    return as_whole(size, what, least)


def _filled(want: str, values: Mapping[str, Any], kinds: Iterable[str]) -> str:
    """The condition with numbers in place of the names that are not kinds of card."""
    own = {word for kind in kinds for word in _WORD.findall(kind.casefold())}

    def number(word: re.Match[str]) -> str:
        key = word[0].casefold()
        return (
            str(as_whole(values[key], word[0], 0)) if key in values and key not in own else word[0]
        )

    return _WORD.sub(number, want) if values else want


def _check_used(names: list[str], pairs: list[tuple[Any, Any]], wants: list[str]) -> None:
    if not names:
        return
    words = [word for text in [*wants, *(str(n) for _, n in pairs)] for word in _WORD.findall(text)]
    known = {
        word.casefold(): word
        for word in [*(str(k).strip() for k, _ in pairs), "deck", "draw", *words]
    }
    for name in names:
        if name.casefold() not in known:
            raise unknown("kind of card or parameter", name, known.values(), option="settings")


def _pairs(kinds: Kinds) -> list[tuple[Any, Any]]:
    """Each kind with its number as typed. One text may hold several."""
    if isinstance(kinds, Mapping):
        return list(kinds.items())
    parts = (
        part
        for text in _texts(kinds, _FORM)
        for part in _BETWEEN_KINDS.sub("\\1\n", text).splitlines()
    )
    return [_pair(part.strip(" ,;")) for part in parts if part.strip(" ,;")]


def _read_kinds(pairs: list[tuple[Any, Any]], values: Mapping[str, Any]) -> dict[str, int]:
    copies: dict[str, int] = {}
    for name, typed in pairs:
        if not isinstance(name, str) or not name.strip() or name.strip().isdecimal():
            raise OddsmithError(
                f"A kind of card needs a name that is not a number, not {quoted(name)}."
            )
        if name.strip().casefold() in map(str.casefold, copies):
            raise OddsmithError(f"The kind {quoted(name)} is given twice. Give each kind once.")
        count = values.get(
            name.strip().casefold(), values.get(str(typed).strip().casefold(), typed)
        )
        if count is None:
            raise OddsmithError(f"{_FORM}, not {quoted(name)}.")
        copies[name.strip()] = as_whole(count, f"The number of {quoted(name)}", 0)
        KINDS.check(len(copies), "This deck")
    if not copies:
        raise OddsmithError("Name at least one kind of card, such as lands=24.")
    return copies


def _pair(text: str) -> tuple[str, str | None]:
    """A kind with no number may get one from a setting."""
    if set(text) & set("<>!") or text.count("=") > 1:
        hint = f" Each condition needs its own {Option('want')}." * bool(set(text) & set("<>!"))
        raise OddsmithError(f"{_FORM}, not {quoted(text)}.{hint}")
    name, equals, count = text.partition("=")
    return name, count if equals else None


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
