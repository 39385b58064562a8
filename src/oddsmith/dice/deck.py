"""The deck: cards drawn without replacement, into one hand or several."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import chain, repeat
from math import comb
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from oddsmith.dice.cards.hands import Hands, hands_until
from oddsmith.dice.cost import afford, effort
from oddsmith.dice.die import Die, Pool, die_of, pool_of
from oddsmith.dice.distribution.ways import Ways, Weights, tally
from oddsmith.dice.faces import as_change, listed_items
from oddsmith.dice.outcomes import Outcome, as_outcome, as_test, is_number
from oddsmith.dice.pools.modifiers import Cards, Recipe
from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.figures import as_whole, figure
from oddsmith.report.words import count_of

_HASHES = 2**61 - 1
_CHANGES = ("add", "append", "draw", "extend", "insert", "pop", "remove", "shuffle")
_NEVER_CHANGES = (
    "A Deck never changes, and is always shuffled. Write deck = deck + [card] to add a card,"
    " deck = deck - [card] to take one out, and card, deck = draw(deck) to draw"
)


class Deck:
    """A list of cards, or a mapping from each card to its number of copies.

    It never changes: `deck + cards`, `deck - cards` and `deck * 2` give new decks.
    """

    __slots__ = ("_counts", "_hash")

    def __init__(self, cards: Iterable[Outcome] | Mapping[Outcome, int]) -> None:
        listed = listed_items(cards, "Deck([1, 2, 3]) or Deck({1: 4, 10: 16})")
        if not all(type(n) is int and n >= 0 for _, n in listed):
            listed = [
                (x, as_whole(n, f"The number of copies of {quoted(x)}", 0)) for x, n in listed
            ]
        self._counts: Weights = tally([pair for pair in listed if pair[1]])
        self._hash: int | None = None

    @property
    def counts(self) -> Mapping[Outcome, int]:
        """The number of copies of each card, in order."""
        return MappingProxyType(self._counts)

    def without(self, card: Outcome) -> "Deck":
        """The deck less one copy of this card."""
        if (card := as_outcome(card)) not in self:
            raise OddsmithError(f"There is no {quoted(card)} in the deck to take out.")
        return less_one(self, card)

    def count(self, card: Outcome) -> int:
        """How many copies of this card the deck holds."""
        return self._counts[card] if card in self else 0

    def map(self, function: Callable[[Outcome], object] | Mapping[Outcome, object]) -> "Deck":
        """Replace each card, by a function or a mapping: by its rank alone, say."""
        change = as_change(function)
        return _deck_of(tally((change(card), copies) for card, copies in self._counts.items()))

    def deal(self, count: int) -> Pool:
        """One hand, which has all the rules of a pool of dice."""
        (size,) = self._sizes([count])
        return pool_of(Recipe((Cards(tuple(self._counts.items()), size),)))

    def hands(self, *counts: int) -> Hands:
        """Several hands, of these sizes, from this one deck."""
        if not counts:
            raise OddsmithError("Give the size of each hand, as in deck.hands(5, 5).")
        return Hands(tuple(self._counts.items()), self._sizes(counts))

    def wait_for(self, when: object, *, times: int = 1) -> Die:
        """How many cards are drawn until `times` of the wanted cards have come."""
        test, times = (
            as_test(when, self._counts),
            as_whole(times, "The number of wanted cards to wait for"),
        )
        size = sum(self._counts.values())
        wanted = sum(copies for card, copies in self._counts.items() if test(card))
        if wanted < times:
            raise OddsmithError(
                f"The deck has {count_of(wanted, 'wanted card')}, so {figure(times)} would never"
                " come."
            )
        last, bits = size - wanted + times, min(size, wanted * size.bit_length())
        afford("This deck", outcomes=last, bits=bits, steps=4 * last * effort(bits, bits))
        # The negative hypergeometric: so many wanted cards before this one, and the rest after.
        weights = {
            n: comb(n - 1, times - 1) * comb(size - n, wanted - times)
            for n in range(times, last + 1)
        }
        return die_of(Ways(weights, comb(size, wanted)))

    def draw_until(self, done: Callable[[tuple[Outcome, ...]], object]) -> Die:
        """The hand, lowest card first, after drawing until `done(hand)` or the deck runs out."""
        return die_of(hands_until(self._counts, done))

    def __add__(self, cards: object) -> "Deck":
        return _deck_of(tally([*self._counts.items(), *self._copies(cards, "+").items()]))

    def __radd__(self, cards: object) -> "Deck":
        return self if type(cards) is int and not cards else self + cards  # sum() starts from 0

    def __sub__(self, cards: object) -> "Deck":
        counts = self._counts.copy()
        for card, copies in self._copies(cards, "-").items():
            if copies > (held := self.count(card)):
                raise OddsmithError(
                    f"The deck has {count_of(held, 'copy', 'copies')} of {quoted(card)}, so"
                    f" {copies:,} cannot be taken out."
                )
            counts[card] -= copies
        return _deck_of({card: copies for card, copies in counts.items() if copies})

    def __mul__(self, times: int) -> "Deck":
        decks = as_whole(times, "The number of decks", 0)
        return Deck({card: copies * decks for card, copies in self._counts.items()})

    __rmul__ = __mul__

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise AttributeError(_NEVER_CHANGES if name in _CHANGES else f"A Deck has no {name!r}")

    def __len__(self) -> int:
        return sum(self._counts.values())

    def __iter__(self) -> Iterator[Outcome]:
        return chain.from_iterable(map(repeat, self._counts, self._counts.values()))

    def __contains__(self, card: object) -> bool:
        return isinstance(card, Hashable) and card in self._counts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deck) and self._counts == other._counts

    def __hash__(self) -> int:
        """A sum over the cards, so that the hash of a deck less one card is a subtraction away."""
        if self._hash is None:
            self._hash = sum(_share(card) * n for card, n in self._counts.items()) % _HASHES
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return _deck_of, (self._counts,)

    def __repr__(self) -> str:
        return f"Deck({self._counts!r})"

    def _copies(self, cards: Any, sign: str) -> Weights:
        """What is added or taken out: a deck, a list, a hand, a mapping to copies, or one card."""
        if isinstance(cards, Deck):
            return cards._counts
        is_one = isinstance(cards, str) or not isinstance(cards, Iterable)
        is_unclear = is_number(cards) or isinstance(cards, Die | Pool)
        if isinstance(cards, tuple) and cards:
            # A tuple is a hand, unless the cards are tuples themselves and its items are not.
            is_flat = not any(isinstance(item, tuple) for item in cards)
            kinds = {isinstance(card, tuple) for card in self._counts}
            is_one = hasattr(cards, "_fields") or (is_flat and kinds == {True})
            is_mixed = True in kinds if kinds else len(set(map(type, cards))) > 1
            is_unclear = is_flat and is_mixed and not is_one
        if is_unclear:
            raise OddsmithError(
                f"It is not clear what deck {sign} {quoted(cards)} means. Put the cards in a list:"
                f" deck {sign} [card] for one, or deck {sign} list(hand) for several."
            )
        return Deck([cards] if is_one else cards)._counts

    def _sizes(self, counts: Iterable[int]) -> tuple[int, ...]:
        sizes = tuple(as_whole(count, "The number of cards in a hand", 0) for count in counts)
        if sum(sizes) > (size := sum(self._counts.values())):
            raise OddsmithError(
                f"You cannot deal {count_of(sum(sizes), 'card')} from a deck of {size:,}."
            )
        return sizes


def _share(card: Outcome) -> int:
    """A card's part of a deck's hash. Near cards have near hashes, whose sums would collide."""
    mixed = hash((card,))
    return mixed * (mixed >> 29)


def _deck_of(counts: Weights) -> Deck:
    deck = object.__new__(Deck)
    deck._counts, deck._hash = counts, None
    return deck


def less_one(deck: Deck, card: Outcome) -> Deck:
    """`deck.without(card)` with no checks, for a game that draws from millions of decks."""
    rest = _deck_of(counts := deck._counts.copy())
    if counts[card] == 1:
        del counts[card]
    else:
        counts[card] -= 1
    rest._hash = (deck.__hash__() - _share(card)) % _HASHES
    return rest
