"""Forecasts in exact fractions, by following the chain draw by draw with whole-number weights."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from math import lcm

from oddsmith.forecast.chain.markov import HitChain
from oddsmith.forecast.chain.work import Work

# From a count and whether a draw hits: the new count (None to stop following that history), and
# whether the draw scores.
Tally = Callable[[int, bool], tuple[int | None, bool]]

_MOVE_COST = 900
_TRIAL = 1 / 10  # of the allowance, spent in the hope of a repeat before a long job is given up


def chance_of_run(chain: HitChain, run: int, draws: int, work: Work) -> Fraction:
    def tally(misses: int, hit: bool) -> tuple[int | None, bool]:
        if hit:
            return 0, False
        return (None, True) if misses + 1 == run else (misses + 1, False)

    return _score(_Histories(chain, chain.start, tally, work), draws)


def expected_runs(chain: HitChain, run: int, draws: int, work: Work) -> Fraction:
    def tally(misses: int, hit: bool) -> tuple[int | None, bool]:
        return (0, False) if hit else (min(misses + 1, run), misses + 1 == run)

    return _score(_Histories(chain, chain.start, tally, work), draws)


def still_waiting(
    chain: HitChain, start: Mapping[int, Fraction], hits: int, draws: int, work: Work
) -> list[Fraction]:
    """The chance of fewer than `hits` hits after 0, 1, ... `draws` draws."""

    def tally(count: int, hit: bool) -> tuple[int | None, bool]:
        return (None, True) if count + hit == hits else (count + hit, False)

    work.foresee(draws * _MOVE_COST)
    histories = _Histories(chain, start, tally, work)
    waiting = [Fraction(1)]
    for _ in range(draws):
        histories.draw()
        work.spend(_MOVE_COST * (1 + (histories.whole.bit_length() / 500) ** 2))
        waiting.append(1 - histories.score)
    return waiting


def _score(histories: "_Histories", draws: int) -> Fraction:
    """Once the weights repeat (found by Brent's method), whole cycles are skipped."""
    work, before = histories.work, histories.work.spent
    marked, mark = 0, histories.snapshot()
    for done in range(1, draws + 1):
        histories.draw()
        if histories.repeats(*mark[:2]):
            cycles, rest = divmod(draws - done, done - marked)
            skipped = cycles * (histories.score - Fraction(mark[2], mark[1]))
            for _ in range(rest):
                histories.draw()
            return histories.score + skipped
        if done > 2 * marked:
            marked, mark = done, histories.snapshot()
        spent = work.spent - before
        if spent > _TRIAL * work.allowance:
            work.foresee(spent / done * (draws - done))
    return histories.score


class _Histories:
    """The weight of each (state, count), and of the score so far, out of `whole`."""

    def __init__(
        self, chain: HitChain, start: Mapping[int, Fraction], tally: Tally, work: Work
    ) -> None:
        self.chain, self.tally, self.work = chain, cache(tally), work
        self.whole = lcm(*(chance.denominator for chance in start.values()))
        self.weights = {(state, 0): int(chance * self.whole) for state, chance in start.items()}
        self.scored = 0

    @property
    def score(self) -> Fraction:
        return Fraction(self.scored, self.whole)

    def draw(self) -> None:
        rows = {state: self.chain.moves[state] for state, _ in self.weights}
        scale = lcm(*(chance.denominator for row in rows.values() for chance, _, _ in row))
        digits = self.whole.bit_length() * (1 + scale.bit_length() / 60)
        moves = sum(len(rows[state]) for state, _ in self.weights)
        self.work.spend((moves + 8) * (_MOVE_COST + digits / 8))
        self.whole *= scale
        self.scored *= scale
        after: dict[tuple[int, int], int] = defaultdict(int)
        for (state, count), weight in self.weights.items():
            for chance, hit, to in rows[state]:
                share = weight * (scale // chance.denominator * chance.numerator)
                new_count, scores = self.tally(count, hit)
                if scores:
                    self.scored += share
                if new_count is not None:
                    after[to, new_count] += share
        self.weights = after

    def snapshot(self) -> tuple[dict[tuple[int, int], int], int, int]:
        return self.weights, self.whole, self.scored

    def repeats(self, weights: dict[tuple[int, int], int], whole: int) -> bool:
        if weights.keys() != self.weights.keys():
            return False
        # Long products are dear, and remainders tell nearly all unequal pairs apart.
        prime = 2**30 - 35
        now, then = self.whole % prime, whole % prime
        return all(
            (self.weights[key] % prime * then - weight % prime * now) % prime == 0
            and self.weights[key] * whole == weight * self.whole
            for key, weight in weights.items()
        )
