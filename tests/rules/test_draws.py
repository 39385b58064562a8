from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import pytest

from oddsmith import Deck, Die, OddsmithError, draw, solve

CARDS = [0, 0, 1, 1, 1, 2, 5]
CHIPS = Deck({("white", 1): 2, ("green", 2): 1})


def test_a_hand_and_the_rest_agree_with_every_deal():
    def two_hands():
        first, rest = draw(Deck(CARDS), 3)
        return first, draw(rest, 2)[0]

    deals = [
        (tuple(CARDS[at] for at in first), tuple(CARDS[at] for at in second))
        for first in combinations(range(7), 3)
        for second in combinations(sorted({*range(7)} - {*first}), 2)
    ]
    assert solve(two_hands).distribution == Die(Counter(deals))
    assert solve(lambda: draw(Deck([]), 0) == ((), Deck([]))).value == 1


@pytest.mark.parametrize(
    ("built", "cards"),
    [
        (Deck([1, 2]) + Deck([2]), [1, 2, 2]),
        (Deck([1, 2]) + {3: 2}, [1, 2, 3, 3]),
        ((2, 3) + Deck([1]), [1, 2, 3]),  # noqa: RUF005
        (Deck([]) + (2, 3), [2, 3]),  # noqa: RUF005
        (Deck(["estate"]) + "gold", ["estate", "gold"]),
        (CHIPS + ("red", 4) - ("white", 1), [("green", 2), ("red", 4), ("white", 1)]),  # noqa: RUF005
        (CHIPS - (("white", 1), ("white", 1)), [("green", 2)]),
        (2 * Deck([1, 2]) - [1], [1, 2, 2]),
        (sum([Deck([2]), Deck([1])]), [1, 2]),
    ],
)
def test_building_a_deck(built, cards):
    assert list(built) == cards
    assert built.count(cards[0]) == cards.count(cards[0])


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (lambda: Deck([1]) + 3, r"deck \+ \[card\]"),
        (lambda: Deck([]) + ("white", 1), "not clear"),  # noqa: RUF005
        (lambda: Deck([1]) - [1, 1], "1 copy of 1, so 2 cannot"),
        (lambda: Deck([1]).append(2), "never changes"),
        (lambda: draw(Deck([1]), 5), r"min\(5, len\(deck\)\)"),
        (lambda: draw(Deck([1]), -1), "number of cards"),
        (lambda: draw("prd:25%"), "or a randomizer"),
    ],
)
def test_what_a_deck_cannot_do(rule, words):
    with pytest.raises(OddsmithError, match=words):
        solve(rule)


@dataclass(frozen=True)
class NeverTwoMisses:
    missed: bool = False

    def _draws(self):
        miss = Fraction(0 if self.missed else 1, 2)
        return [(True, NeverTwoMisses(), 1 - miss), (False, NeverTwoMisses(True), miss)]


def test_a_randomizer_is_drawn_like_a_deck():
    def one_by_one():
        first, luck = draw(NeverTwoMisses())
        return first + draw(luck)[0]

    assert solve(one_by_one).distribution == Die({1: 3, 2: 1})
    assert solve(lambda: sum(draw(NeverTwoMisses(), 2)[0])).distribution == Die({1: 3, 2: 1})
