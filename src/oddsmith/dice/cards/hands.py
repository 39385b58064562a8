"""Draws that depend on each other: several hands from one deck, and a hand drawn until done."""

from collections.abc import Callable, Sequence
from itertools import compress, product
from math import prod
from operator import mul
from typing import Any

from oddsmith.dice.cost import afford, effort, one_budget
from oddsmith.dice.die import Die, die_of
from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.arithmetic import need_numbers
from oddsmith.dice.distribution.ways import Ways, Weights, in_order
from oddsmith.dice.outcomes import Outcome, all_whole, as_test
from oddsmith.dice.pools.answers import last_states, spread_counts
from oddsmith.dice.pools.face_sweep import MOVE_STEPS, Step, moves_from, pacing
from oddsmith.dice.pools.patterns import check_straight_faces
from oddsmith.dice.pools.sources import DealSource
from oddsmith.errors import OddsmithError, quoted


class Hands:
    """Hands dealt from one deck. Most answers are dice of tuples, with an entry for each hand."""

    __slots__ = ("_copies", "_sizes")

    def __init__(self, copies: tuple[tuple[Outcome, int], ...], sizes: tuple[int, ...]) -> None:
        self._copies = copies
        self._sizes = sizes

    def sum(self) -> Die:
        """The total of each hand."""
        need_numbers("Adding", deck := Ways(dict(self._copies), 1))
        # A few kinds of card make few lists of totals, so most slots would be empty.
        kinds = len(self._copies)
        if kinds > 3 and all_whole(deck.weights) and deck.last - deck.first < 3 * kinds:
            return die_of(_packed_totals(self._copies, self._sizes))
        return self._each(lambda total, card, count: total + card * count, 0)

    def count(self, when: object) -> Die:
        """How many of these cards each hand holds."""
        test = as_test(when, dict(self._copies))
        wanted = sum(copies for card, copies in self._copies if test(card))
        others = sum(copies for _, copies in self._copies) - wanted
        return Hands(((0, others), (1, wanted)), self._sizes).sum()

    def largest_set(self) -> Die:
        return self._each(lambda best, _, count: max(best, count), 0)

    def longest_straight(self) -> Die:
        cards = dict(self._copies)
        check_straight_faces(list(cards))

        def step(state: tuple[int, int], card: int, count: int) -> tuple[int, int]:
            run = (state[0] + 1 if card + 1 in cards else 1) if count else 0
            return run, max(state[1], run)

        return self._each(step, (0, 0)).map(lambda states: tuple(best for _, best in states))

    def wins(self) -> Die:
        """Pair two hands from the highest down, and count the pairs that the first wins."""
        if len(self._sizes) != 2:
            raise OddsmithError(f"wins() pairs two hands, but there are {len(self._sizes)}.")
        pairs = min(self._sizes)

        def step(state: tuple[int, int, int], _: Outcome, a: int, b: int) -> tuple[int, int, int]:
            won, before, theirs = state
            ours, theirs = min(before + a, pairs), min(theirs + b, pairs)
            return won + max(ours - max(before, theirs), 0), ours, theirs

        return self.sweep(step, (0, 0, 0), finish=lambda state: state[0])

    def rolls(self) -> Die:
        """Every deal, with each hand as a tuple that has its lowest card first."""
        return self._each(lambda hand, card, count: (card,) * count + hand, ())

    def sweep(
        self,
        step: Callable[..., Any],
        start: object,
        *,
        finish: Callable[[Any], object] | None = None,
        lowest_first: bool = False,
    ) -> Die:
        """As `Pool.sweep`, with a count for each hand: `step(state, card, mine, yours)`."""
        source = DealSource(self._copies if lowest_first else self._copies[::-1], self._sizes)
        states = die_of(last_states(source, spread_counts(step), start))
        return states.map(finish or (lambda state: state))

    def __repr__(self) -> str:
        return f"<Hands of {', '.join(map(str, self._sizes))}>"

    def _each(self, step: Step, start: object) -> Die:
        def step_all(states: tuple[Any, ...], card: Outcome, counts: tuple[int, ...]) -> object:
            return tuple([step(s, card, n) for s, n in zip(states, counts, strict=False)])

        source = DealSource(self._copies[::-1], self._sizes)
        return die_of(last_states(source, step_all, (start,) * len(self._sizes)))


def _packed_totals(copies: Sequence[tuple[int, int]], sizes: tuple[int, ...]) -> Ways:
    """One integer for each place, with a slot in it for every list of totals."""
    source, low = DealSource(copies, sizes), copies[0][0]
    totals = [range(size * low, _best_total(copies, size) + 1) for size in sizes]
    length, slot = prod(map(len, totals)), polynomials.slot_bits(source.total.bit_length())
    places = prod(size + 1 for size in sizes)
    afford("This deal", outcomes=length, bits=slot * places // 2 ** len(sizes))
    shifts = [slot * prod(map(len, totals[at + 1 :])) for at in range(len(sizes))]
    tables = dict(source.starts)
    with pacing(source) as pay:
        for at, (card, _) in enumerate(copies):
            moves = moves_from(source, at, tables)
            costs = {p: MOVE_STEPS + 4 * effort(t.bit_length()) for p, t in tables.items()}
            pay(at, sum(len(moves[place]) * cost for place, cost in costs.items()))
            after: dict[tuple[int, ...], int] = {}
            for place, packed in tables.items():
                for counts, rooms, ways in moves[place]:
                    shift = (card - low) * sum(map(mul, counts, shifts))
                    after[rooms] = after.get(rooms, 0) + (packed * ways << shift)
            tables = after
    weights = polynomials.unpack(sum(tables.values()), slot)
    return Ways(dict(compress(zip(product(*totals), weights, strict=False), weights)), source.total)


def _best_total(copies: Sequence[tuple[int, int]], size: int) -> int:
    total = 0
    for card, count in reversed(copies):
        total, size = total + card * min(count, size), max(size - count, 0)
    return total


def hands_until(copies: Weights, done: Callable[[tuple[Outcome, ...]], object]) -> Ways:
    """Hands that hold the same cards are merged, whatever order the cards came in."""
    if not callable(done):
        raise OddsmithError(f"Give draw_until() a function of the hand, not {quoted(done)}.")
    cards, counts = list(copies), list(copies.values())
    size, total = sum(counts), 1
    drawing: dict[tuple[int, ...], int] = {(): 1}
    finished: list[tuple[tuple[Outcome, ...], int, int]] = []
    with one_budget():
        for left in range(size, -1, -1):
            going = {}
            for places, ways in drawing.items():
                hand = tuple([cards[place] for place in places])
                if not left or done(hand):
                    finished.append((hand, ways, total))
                else:
                    going[places] = ways
            if not going:
                break
            draws = len(going) * len(cards)
            steps = draws * (10 + size - left)
            afford("This draw", outcomes=len(finished) + draws // 2, steps=steps)
            drawing, total = _one_more(going, counts), total * left
    return Ways(in_order({hand: w * (total // out_of) for hand, w, out_of in finished}), total)


def _one_more(hands: dict[tuple[int, ...], int], counts: list[int]) -> dict[tuple[int, ...], int]:
    drawn: dict[tuple[int, ...], int] = {}
    for hand, ways in hands.items():
        for place, copies in enumerate(counts):
            if left := copies - hand.count(place):
                bigger = tuple(sorted((*hand, place)))
                drawn[bigger] = drawn.get(bigger, 0) + ways * left
    return drawn
