"""Batch draws against NumPy and a shuffled list, and what one draw costs by each method."""

import random
import time
from collections.abc import Callable, Iterator
from statistics import fmean, median
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.harness import Measure, best_time
from oddsmith import Stream
from oddsmith.randomizers import threefry

PLAYERS = 1_000_000
CARDS = 20
DECKS = ("deck:hits=10,misses=10", "deck:hits=10,misses=10,top=1", "cards:20,hit=11,top=20")
PASSES = 500


def measures() -> Iterator[Measure]:
    generator = np.random.default_rng(1)
    numpy = per_draw(lambda: generator.integers(CARDS, size=PLAYERS)) / PLAYERS
    shuffled = shuffled_list_time()
    for spec in DECKS:
        yield from batch_measures(spec, numpy, shuffled)
    for spec in ("dice:50%", "prd:25%"):
        ours = per_draw(Stream.batch(spec, PLAYERS, seed=1).draw) / PLAYERS
        detail = f"{ours * 1e9:.1f} ns a draw against {numpy * 1e9:.1f} ns"
        yield Measure(f"{spec}: against NumPy integers", numpy / ours, at_least=0.5, detail=detail)
    die, gradual = Stream("dice:50%", seed=1), Stream(f"cards:{CARDS},hit=11", seed=1)
    yield from single_measures("a die", die.draw, die.randomizer.state_bits)
    yield from single_measures("a full shuffle", FullShuffle().draw, FullShuffle.BITS)
    yield from single_measures("the gradual shuffle", gradual.draw, gradual.randomizer.state_bits)


def per_draw(draw: Callable[[], object]) -> float:
    """The mean over a whole pass through the deck, since a card on top costs less."""

    def one_pass() -> None:
        for _ in range(CARDS):
            draw()

    return best_time(one_pass, repeats=9) / CARDS


def batch_measures(spec: str, numpy: float, shuffled: float) -> Iterator[Measure]:
    batch = Stream.batch(spec, PLAYERS, seed=1)
    hands = np.array([batch.draw() for _ in range(CARDS)])
    assert (hands.sum(axis=0) == CARDS // 2).all()
    for player in range(0, PLAYERS, 9973):
        alone = Stream(spec, seed=1, player=player)
        assert hands[:, player].tolist() == [alone.draw() for _ in range(CARDS)]
    ours = per_draw(batch.draw) / PLAYERS

    def against(peer: str, theirs: float, target: float) -> Measure:
        detail = f"{ours * 1e9:.1f} ns a draw against {theirs * 1e9:.1f} ns"
        return Measure(f"{spec}: against {peer}", theirs / ours, at_least=target, detail=detail)

    yield against("NumPy integers", numpy, 0.5)
    yield against("random.shuffle", shuffled, 30)
    yield Measure(f"{spec}: for each player", batch.nbytes / PLAYERS, "bytes", at_most=16)


def shuffled_list_time() -> float:
    """One player's bag, which is the kindest case for it: nothing ever leaves the cache."""
    bag: list[bool] = []

    def draws() -> None:
        for _ in range(PLAYERS):
            if not bag:
                bag.extend([True, False] * (CARDS // 2))
                random.shuffle(bag)
            bag.pop()

    return best_time(draws) / PLAYERS


class FullShuffle:
    """Fisher and Yates's shuffle of the whole deck when it runs out, on our own generator."""

    BITS = (CARDS + 1) * (CARDS - 1).bit_length()  # each card's number, and how many are left

    def __init__(self) -> None:
        self.cards: list[int] = []
        self.numbers = 0

    def draw(self) -> bool:
        if not self.cards:
            self.cards = cards = list(range(1, CARDS + 1))
            for last in range(CARDS - 1, 0, -1):
                self.numbers += 1
                other = threefry.below(last + 1, (1, 2), self.numbers)
                cards[last], cards[other] = cards[other], cards[last]
        return self.cards.pop() >= 11


def single_measures(method: str, draw: Callable[[], object], bits: int) -> Iterator[Measure]:
    numbers = [numbers_used(draw) for _ in range(CARDS)]
    # The worst is the slowest place in the deck. Medians keep the system's own pauses out of it.
    passes = [[time_of(draw) for _ in range(CARDS)] for _ in range(PASSES)]
    times = [median(place) for place in zip(*passes, strict=True)]
    name = f"One draw from {method}"
    yield Measure(f"{name}: mean random numbers", fmean(numbers), "")
    yield Measure(f"{name}: most random numbers", max(numbers), "")
    yield Measure(f"{name}: mean time", fmean(times), "us")
    yield Measure(f"{name}: worst time", max(times), "us")
    yield Measure(f"{name}: state", bits, "bits")


def numbers_used(draw: Callable[[], Any]) -> int:
    with patch.object(threefry, "number", wraps=threefry.number) as counted:
        draw()
    return counted.call_count


def time_of(draw: Callable[[], object]) -> float:
    start = time.perf_counter_ns()
    draw()
    return (time.perf_counter_ns() - start) / 1000
