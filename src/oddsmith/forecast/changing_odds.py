"""A randomizer whose odds change from draw to draw: its chain, and its true rate at each input.

When inputs come at random, a draw's moves are those of each input, weighted by its share. An input
is then independent of the state, so the true rate at input v is the sum over states s of
share(s) P(hit | s, v). When inputs come in turn, the place in the list becomes part of the state.
"""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import comb, log2
from typing import Any, NamedTuple

from oddsmith.forecast.chain.counts import Chance
from oddsmith.forecast.chain.long_run import entropy_of
from oddsmith.forecast.input_mix import InputMix
from oddsmith.limits import FORECAST_STATES
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.families.numbered import top_card
from oddsmith.randomizers.forms import Hit, hit_labels, machines_at
from oddsmith.randomizers.machine import Machine, Transition, merged


class AtInput(NamedTuple):
    """In the long run, for someone who knows the state and the input."""

    rate: Chance
    predictability: Chance
    surprise: float


class MixedOdds:
    def __init__(self, randomizer: Randomizer, hit: Hit, mix: InputMix) -> None:
        self.mix = mix
        self.each = machines_at(randomizer, hit_labels(randomizer, hit), mix.given_to(randomizer))
        self._hit_chances: dict[Hashable, list[Fraction]] = {}
        first = self.each[0]
        exact = all(machine.exact for machine in self.each)
        if mix.in_turn:
            starts: dict[Hashable, Fraction] = {(0, state): p for state, p in first.starts.items()}
            self.machine = Machine(
                starts, self._in_turn, first.size * len(self.each), None, exact=exact
            )
        else:
            shown = mix.mean(mix.shown) if mix.shown and randomizer._built_in else None
            self.machine = Machine(first.starts, self._at_random, first.size, shown, exact=exact)

    def at_inputs(self, shares: Mapping[Any, Chance]) -> list[AtInput]:
        """`shares` is the long-run share of draws that are made from each state of the machine."""
        found = []
        ways: list[tuple[Chance, Fraction]]
        for at, machine in enumerate(self.each):
            if self.mix.in_turn:
                own = [(len(self.each) * p, s) for (turn, s), p in shares.items() if turn == at]
                ways = [(share, _hit_chance(machine.moves(state))) for share, state in own]
            else:
                known = self._hit_chances
                ways = [(p, known[state][at]) for state, p in shares.items() if state in known]
            found.append(
                AtInput(
                    sum(share * hit for share, hit in ways),
                    sum(share * max(hit, 1 - hit) for share, hit in ways),
                    sum(float(share) * entropy_of(hit) for share, hit in ways),
                )
            )
        return found

    def _at_random(self, state: Hashable) -> list[Transition]:
        rows = [machine.moves(state) for machine in self.each]
        self._hit_chances[state] = list(map(_hit_chance, rows))
        weighted = zip(self.mix.shares, rows, strict=True)
        return merged((hit, to, share * p) for share, row in weighted for hit, to, p in row)

    def _in_turn(self, state: tuple[int, Hashable]) -> list[Transition]:
        turn, own = state
        following = (turn + 1) % len(self.each)
        return [Transition(hit, (following, to), p) for hit, to, p in self.each[turn].moves(own)]


class MixedDeck:
    """A numbered deck against random targets, without a state for each set of cards.

    Each card hits independently, at the chance that the target is no higher. The cards come in
    random order, so the hits of a pass are exchangeable: any one order of h hits among n cards has
    the chance W(h, n - h) = P(h hits) / C(n, h). Shorter orders have W(h, m) = W(h + 1, m) +
    W(h, m + 1), and after h hits and m misses the next card hits at W(h + 1, m) / W(h, m).
    """

    def __init__(self, deck: Randomizer, mix: InputMix) -> None:
        self.size, self.top = deck._machine.block or 0, top_card(deck)
        self.targets = [draw["target"] for draw in mix.given_to(deck)]
        self.shuffled = cards = self.size - bool(self.top)
        states = comb(cards + 1, 2) + 1
        FORECAST_STATES.check(states, f"Forecasting {deck.name}", "Try a smaller one.")
        self.card_chances = card_chances(self.size, self.targets, mix.shares)
        counts = [Fraction(1)]
        for chance in (p for card, p in self.card_chances.items() if card != self.top):
            counts = [
                a * chance + b * (1 - chance)
                for a, b in pairwise([Fraction(0), *counts, Fraction(0)])
            ]
        self.orders = {(hits, cards - hits): p / comb(cards, hits) for hits, p in enumerate(counts)}
        for dealt in reversed(range(cards)):
            for hits, misses in ((hits, dealt - hits) for hits in range(dealt + 1)):
                self.orders[hits, misses] = (
                    self.orders[hits + 1, misses] + self.orders[hits, misses + 1]
                )
        self.fresh = () if self.top else (0, 0)
        self.machine = Machine({self.fresh: Fraction(1)}, self._moves, states, None, self.size)

    def at_inputs(self, shares: Mapping[Any, Chance]) -> list[AtInput]:
        """Which cards are left does not depend on the targets, so each is as in a plain deck."""
        return [self._at_target(target) for target in self.targets]

    def _moves(self, state: tuple[int, ...]) -> list[Transition]:
        if not state:
            chance = self.card_chances[self.top]
            ways = [(True, (0, 0), chance), (False, (0, 0), 1 - chance)]
        else:
            hits, misses = state
            onward = [(True, (hits + 1, misses)), (False, (hits, misses + 1))]
            ways = [(hit, to, self.orders[to] / self.orders[hits, misses]) for hit, to in onward]
        return [
            Transition(hit, self.fresh if sum(to) == self.shuffled else to, p)
            for hit, to, p in ways
            if p
        ]

    def _at_target(self, target: int) -> AtInput:
        every = sum(card >= target for card in range(1, self.size + 1))
        cards, hits = self.shuffled, every - bool(self.top and self.top >= target)
        guessed = bool(self.top) + sum(
            Fraction(
                sum(
                    comb(hits, h) * comb(cards - hits, left - h) * max(h, left - h)
                    for h in range(left + 1)
                ),
                left * comb(cards, left),
            )
            for left in range(1, cards + 1)
        )
        return AtInput(
            Fraction(every, self.size),
            guessed / Fraction(self.size),
            log2(comb(cards, hits)) / self.size,
        )


def card_chances(
    size: int, targets: Sequence[int], shares: Sequence[Fraction]
) -> dict[int, Fraction]:
    """The chance that each card hits."""
    ways = list(zip(targets, shares, strict=True))
    return {
        card: sum((p for target, p in ways if target <= card), Fraction(0))
        for card in range(1, size + 1)
    }


def _hit_chance(moves: Sequence[Transition]) -> Fraction:
    return sum((move.chance for move in moves if move.outcome), Fraction(0))
