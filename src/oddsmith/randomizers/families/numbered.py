"""The numbered deck, whose target can change from one draw to the next."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import prod
from typing import cast

from oddsmith.errors import OddsmithError, quoted
from oddsmith.randomizers.definition import Randomizer, Workings, spec_text
from oddsmith.randomizers.draw_inputs import Dial
from oddsmith.randomizers.families.decks import (
    Shuffled,
    by_counts,
    check_size,
    count_masks,
    mask_of,
)
from oddsmith.randomizers.machine import Machine, Transition
from oddsmith.randomizers.mechanism import Blueprint
from oddsmith.report.figures import as_whole
from oddsmith.report.words import count_of, spans


class NumberedDeck(Shuffled):
    TOP_CARD: int
    from_top: int

    def draw(self, target: int) -> bool:
        """A card hits if its number is the target or more."""
        return self.next_number() >= target

    def next_number(self) -> int:
        """TOP_CARD comes first, unless it is 0. The other numbers fill the places in order."""
        if self.cards_left() == 0:
            self.refill()
            self.from_top = 0
        if self.from_top < min(self.TOP_CARD, 1):
            self.from_top = 1
            return self.TOP_CARD
        card = self.take(self.below(self.cards_left())) + 1
        return card + self.from_top if card >= self.TOP_CARD else card


def cards(size: int, *, hit: int, top: int | None = None) -> Randomizer:
    """Cards numbered 1 to `size`, where `hit` or more is a hit. Card `top` always comes first."""
    size = as_whole(size, "The number of cards")
    check_size(size, "This deck")
    hit = _card(hit, "hit", size)
    top = None if top is None else _card(top, "top", size)
    tops, top_hits = (1, top >= hit) if top else (0, False)
    constants, full = mask_of(size - tops)
    constants["TOP_CARD"] = top or 0
    dial = Dial("target", hit, size + 1)
    blueprint = Blueprint(NumberedDeck, constants, {"from_top": tops, "dealt": full}, dial)
    hits = size + 1 - hit - top_hits
    machine = by_counts([(hits, size - tops - hits)], tops, top_hits)
    words = (
        f"Cards numbered 1 to {size:,}, where {hit:,} or more is a hit, reshuffled when they run"
        f" out{f', with the {top:,} put on top' if top else ''}."
    )
    name = spec_text("cards", size, hit=hit, top=top)
    return Randomizer(
        name,
        words,
        Workings.of(blueprint, machine, count_masks(size, tops), partial(_by_bands, size, top)),
    )


def is_numbered(randomizer: Randomizer) -> bool:
    return randomizer._built_in and randomizer._workings.blueprint.kind is NumberedDeck


def top_card(deck: Randomizer) -> int:
    """0 if there is none."""
    return cast(int, deck._workings.blueprint.constants["TOP_CARD"])


def by_number(deck: Randomizer) -> Machine:
    """The machine whose outcomes are the cards' numbers. A state is the set of cards left."""
    top, size = top_card(deck), deck._machine.block or 0
    full = frozenset(card for card in range(1, size + 1) if card != top)
    fresh = frozenset() if top else full

    def moves(left: frozenset[int]) -> list[Transition]:
        if not left:
            return [Transition(top, full, Fraction(1))]
        chance = Fraction(1, len(left))
        return [Transition(card, left - {card} or fresh, chance) for card in left]

    def words(left: frozenset[int]) -> str:
        return f"{spans(left, 'and')} left" if left else "a card on top"

    return Machine({fresh: Fraction(1)}, moves, deck._workings.states, None, size, words=words)


def _by_bands(size: int, top: int | None, targets: Sequence[int]) -> list[Machine]:
    """A machine for each target. Cards that meet the same targets are of one band.

    A state is the cards left in each band. It is empty when the card on top comes next.
    """
    edges = sorted({1, *(target for target in targets if 1 <= target <= size)})
    bands = Counter(edges[bisect_right(edges, n) - 1] for n in range(1, size + 1) if n != top)
    full = tuple(bands.values())
    fresh = () if top else full

    def moves(target: int, left: tuple[int, ...]) -> list[Transition]:
        if top and not left:
            return [Transition(top >= target, full, Fraction(1))]
        total = sum(left)
        return [
            Transition(
                least >= target,
                (*left[:at], n - 1, *left[at + 1 :]) if total > 1 else fresh,
                Fraction(n, total),
            )
            for at, (least, n) in enumerate(zip(bands, left, strict=True))
            if n
        ]

    def words(left: tuple[int, ...]) -> str:
        return f"{count_of(sum(left), 'card')} left" if left else "a card on top"

    states = prod(count + 1 for count in full)
    return [
        Machine({fresh: Fraction(1)}, partial(moves, target), states, None, size, words=words)
        for target in targets
    ]


def _card(given: object, what: str, size: int) -> int:
    card = as_whole(given, what)
    if card > size:
        raise OddsmithError(f"{what} must be a card from 1 to {size:,}, not {quoted(given)}.")
    return card
