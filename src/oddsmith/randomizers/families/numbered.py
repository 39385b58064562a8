"""The numbered deck, whose target can change from one draw to the next."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from math import comb, perm, prod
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
from oddsmith.report.words import count_of

_Draws = tuple[tuple[int, bool], ...]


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


def by_one_card(deck: Randomizer, card: int, others: object) -> Machine:
    """The machine whose outcomes are one card and the `others`.

    A state is the count of cards dealt in this pass, and whether that card was among them.
    """
    top, size = top_card(deck), deck._machine.block or 0

    def moves(state: tuple[int, bool]) -> list[Transition]:
        dealt, is_gone = state
        is_top = top and not dealt
        chance = Fraction(card == top) if is_top else Fraction(not is_gone, size - dealt)
        ways = [(card, True, chance), (others, is_gone, 1 - chance)]
        return [
            Transition(outcome, (dealt + 1, gone) if dealt + 1 < size else (0, False), p)
            for outcome, gone, p in ways
            if p
        ]

    def words(state: tuple[int, bool]) -> str:
        if top and not state[0]:
            return f"the {top} on top"
        left = f"{count_of(size - state[0], 'card')} left"
        return f"{left}, and the {card} {'already dealt' if state[1] else 'among them'}"

    return Machine({(0, False): Fraction(1)}, moves, 2 * size, None, size, words=words)


def by_results(deck: Randomizer, targets: Sequence[int]) -> list[Machine]:
    """A machine for each target, as seen by someone who learns only whether each card hit.

    A state is this pass's draws from beneath the top, as sorted pairs of a target and its result.
    """
    top, size = top_card(deck), deck._machine.block or 0
    shuffled = size - bool(top)
    reaching = {t: sum(n >= t for n in range(1, size + 1) if n != top) for t in targets}
    fresh = None if top else ()

    @lru_cache(maxsize=8)
    def orders(draws: _Draws) -> int:
        """The ways to deal cards that give these results.

        A miss is any card less one that hits, so each draw is either held to its target or free.
        From the highest target down, a held draw can have any card that reaches it and that no
        held draw has. `ways[n]` is the signed count with n held. The free draws take what is left.
        """
        ways = [1]
        for target, hit in reversed(draws):
            held = [0, *(count * (reaching[target] - n) for n, count in enumerate(ways))]
            ways = (
                held
                if hit
                else [free - count for free, count in zip([*ways, 0], held, strict=True)]
            )
        return sum(count * perm(shuffled - n, len(draws) - n) for n, count in enumerate(ways))

    def moves(target: int, draws: _Draws | None) -> list[Transition]:
        if draws is None:
            return [Transition(top >= target, () if shuffled else None, Fraction(1))]
        left = shuffled - len(draws)
        after = {hit: tuple(sorted([*draws, (target, hit)])) for hit in (True, False)}
        chance = Fraction(orders(after[True]), orders(draws) * left)
        ways = ((True, chance), (False, 1 - chance))
        return [Transition(hit, after[hit] if left > 1 else fresh, p) for hit, p in ways if p]

    def words(draws: _Draws | None) -> str:
        return (
            "a card on top" if draws is None else f"{count_of(shuffled - len(draws), 'card')} left"
        )

    states = comb(shuffled + 2 * len(reaching), shuffled)
    return [
        Machine({fresh: Fraction(1)}, partial(moves, target), states, None, size, words=words)
        for target in targets
    ]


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
