"""The hands that meet some conditions, counted for every size of hand at once.

A kind with k copies is the polynomial (1 + z)^k, and the hands of n cards are the coefficient of
z^n in the product: the multivariate hypergeometric law. Hands are told apart only while a
condition is in doubt.
"""

from collections.abc import Sequence
from itertools import zip_longest

from oddsmith.dice.cards.conditions import SIGNS, Inequality, Want
from oddsmith.dice.cost import afford, one_budget
from oddsmith.dice.distribution import polynomials

# For each want, each alternative and each comparison still in doubt: its place and running value.
Doubts = frozenset[frozenset[frozenset[tuple[int, int]]]]

_JOB = "This hand"
_ADVICE = "Try fewer cards or simpler conditions."


def hands_meeting(copies: Sequence[int], deck: int, wants: Sequence[Want], most: int) -> list[int]:
    """How many hands of each size, from 0 to `most`, meet every want."""
    bits = min(deck, most * deck.bit_length())
    afford(_JOB, outcomes=most, bits=2 * bits, advice=_ADVICE)
    judge = _Judge(copies, wants, most)
    hands: dict[Doubts, Sequence[int]] = {judge.start: [1]}
    with one_budget():
        for kind, size in enumerate([*copies, deck - sum(copies)]):
            picks = polynomials.binomials(size, most)
            steps = len(hands) * len(picks) * 20 * len(judge.comparisons)
            afford(_JOB, outcomes=len(hands) * most // 10, bits=bits, steps=steps, advice=_ADVICE)
            after: dict[Doubts, Sequence[int]] = {}
            for doubts, ways in hands.items():
                for following, chosen in judge.outcomes(doubts, kind, picks).items():
                    product = _product(ways, chosen, most, bits)
                    pairs = zip_longest(after.get(following, ()), product, fillvalue=0)
                    after[following] = [a + b for a, b in pairs]
            hands = after
    met = list(hands.get(frozenset(), ()))
    return met + [0] * (most + 1 - len(met))


def _product(ways: Sequence[int], chosen: list[int], most: int, bits: int) -> Sequence[int]:
    afford(_JOB, steps=(len(ways) + len(chosen)) * (3 + bits // 15), advice=_ADVICE)
    return polynomials.multiply(ways, chosen, sum(ways) * sum(chosen))[: most + 1]


class _Judge:
    """Settles each comparison as soon as the kinds still to come cannot change it."""

    def __init__(self, copies: Sequence[int], wants: Sequence[Want], most: int) -> None:
        self.comparisons = list({c: None for want in wants for option in want for c in option})
        places = {comparison: place for place, comparison in enumerate(self.comparisons)}
        self.start: Doubts = frozenset(
            frozenset(frozenset((places[c], c.offset) for c in option) for option in want)
            for want in wants
        )
        self._drawable = [min(size, most) for size in copies]

    def outcomes(self, doubts: Doubts, kind: int, picks: list[int]) -> dict[Doubts, list[int]]:
        """For each state that this kind can lead to, the ways to get there by number picked."""
        reach = [self._reach(comparison, kind) for comparison in self.comparisons]
        found: dict[Doubts, list[int]] = {}
        for picked, ways in enumerate(picks):
            if (following := self._after(doubts, picked, reach)) is not None:
                chosen = found.setdefault(following, [])
                chosen += [0] * (picked - len(chosen)) + [ways]
        return found

    def _reach(self, comparison: Inequality, kind: int) -> tuple[int, int, int]:
        """This kind's factor, and the least and most that later kinds can add."""
        later = [f * n for f, n in zip(comparison.factors, self._drawable, strict=True)][kind + 1 :]
        factor = comparison.factors[kind] if kind < len(comparison.factors) else 0
        return factor, sum(n for n in later if n < 0), sum(n for n in later if n > 0)

    def _after(
        self, doubts: Doubts, picked: int, reach: list[tuple[int, int, int]]
    ) -> Doubts | None:
        """What is left in doubt, or None if a want has failed."""
        left = []
        for want in doubts:
            options = {self._option_after(option, picked, reach) for option in want}
            if not (open_options := frozenset(o for o in options if o is not None)):
                return None
            if frozenset() not in open_options:
                left.append(open_options)
        return frozenset(left)

    def _option_after(
        self, option: frozenset[tuple[int, int]], picked: int, reach: list[tuple[int, int, int]]
    ) -> frozenset[tuple[int, int]] | None:
        left = []
        for place, before in option:
            factor, least, most = reach[place]
            value, holds = before + factor * picked, SIGNS[self.comparisons[place].sign]
            low, high = value + least, value + most
            answers = {holds(low, 0), holds(high, 0), holds(min(max(low, 0), high), 0)}
            if True not in answers:
                return None
            if False in answers:
                left.append((place, value))
        return frozenset(left)
