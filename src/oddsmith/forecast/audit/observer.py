"""What a player's draws so far say about the state of their randomizer.

Usually they say exactly, as the misses since the last hit do for a pity timer. Where they do not,
the observer holds a belief b, the chance of each state, and updates it by the forward algorithm for
a hidden Markov model: after outcome x, b(t) becomes the sum over s of b(s) P(x, t | s), rescaled.
Each belief is worked out once, so replaying a long log is one dictionary look-up a draw.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import Any

import numpy as np

from oddsmith.forecast.audit.cells import Array
from oddsmith.limits import AUDIT_MOVES, FORECAST_STATES
from oddsmith.randomizers.machine import Machine
from oddsmith.report.progress import progress

# What comes before a draw: the one before it, a fresh start, or draws that the log lacks.
ONWARD, FRESH, AFTER_GAP = range(3)
_PLACES = 12  # beliefs that agree this far are taken as one
_DRAWS_AT_ONCE = 1 << 16
_BELIEF_COST = 4  # in moves


class _Others:
    def __str__(self) -> str:
        return "others"


OTHERS = _Others()  # the outcome of every other item, where one is followed by itself


class Belief(dict[int, "Belief"]):
    """Maps a draw's symbol to the belief that follows it.

    One that is not `trusted` knows only which states are possible, and not how likely each is.
    """

    __slots__ = ("follow", "number", "trusted", "weights")

    follow: Callable[["Belief", int], "Belief"]
    number: int
    trusted: bool
    weights: Mapping[Hashable, float]

    def __missing__(self, symbol: int) -> "Belief":
        self[symbol] = following = self.follow(self, symbol)
        return following


class Observer:
    """There is a machine for each setting of the inputs. A draw's symbol is the number
    `(what comes before * settings + setting) * outcomes + outcome`."""

    def __init__(self, machines: Sequence[Machine], outcomes: Sequence[Any]) -> None:
        self.machines, self.outcomes = machines, outcomes
        self.symbols = len(machines) * len(outcomes)
        self.beliefs: list[Belief] = []
        self._places = {outcome: place for place, outcome in enumerate(outcomes)}
        self._known: dict[Hashable, Belief] = {}
        self._moves: dict[Hashable, dict[int, list[tuple[Hashable, float]]]] = {}
        self._work = 0
        self.lost = self._belief({}, trusted=False)  # after a draw that was impossible
        self.fresh = self._belief({s: float(p) for s, p in machines[0].starts.items()}, True)

    @cached_property
    def anywhere(self) -> Belief:
        FORECAST_STATES.check(self.machines[0].size, "Picking up after a gap")
        return self._belief(dict.fromkeys(self.states, 1.0), trusted=False)

    @cached_property
    def states(self) -> list[Hashable]:
        """All that can be reached."""
        states = list(self.fresh.weights)
        met = set(states)
        for state in states:
            for setting in range(len(self.machines)):
                for ways in self._moves_from(state, setting).values():
                    states += [to for to, _ in ways if to not in met]
                    met.update(to for to, _ in ways)
        return states

    def replay(self, symbols: Array) -> Array:
        """The number of the belief after each draw."""
        after = np.empty(len(symbols), np.int32)
        belief = self.fresh
        with progress("Replaying draws", len(symbols)) as reached:
            for first in range(0, len(symbols), _DRAWS_AT_ONCE):
                some = symbols[first : first + _DRAWS_AT_ONCE].tolist()
                path = accumulate(some, dict.__getitem__, initial=belief)
                numbers = np.fromiter(map(attrgetter("number"), path), np.int32, len(some) + 1)
                after[first : first + len(some)], belief = numbers[1:], self.beliefs[numbers[-1]]
                reached(first)
        return after

    def chances(self, belief: Belief, setting: int) -> dict[int, float]:
        """Of each outcome that can come next."""
        chances: dict[int, float] = defaultdict(float)
        for state, weight in belief.weights.items():
            for outcome, ways in self._moves_from(state, setting).items():
                chances[outcome] += weight * sum(chance for _, chance in ways)
        self._spend(len(belief.weights) * len(chances))
        return chances

    def words(self, belief: Belief) -> str:
        if not (weights := belief.weights):
            return "after an impossible draw"
        likeliest = self.machines[0].words(max(weights, key=weights.__getitem__))
        return likeliest if len(weights) == 1 else f"{likeliest}, or {len(weights) - 1:,} more"

    def _follow(self, belief: Belief, symbol: int) -> Belief:
        before, symbol = divmod(symbol, self.symbols)
        if before != ONWARD:
            return (self.fresh if before == FRESH else self.anywhere)[symbol]
        setting, outcome = divmod(symbol, len(self.outcomes))
        weights: dict[Hashable, float] = defaultdict(float)
        for state, weight in belief.weights.items():
            for to, chance in self._moves_from(state, setting).get(outcome, ()):
                weights[to] += weight * chance
        self._spend(len(belief.weights))
        return self._belief(weights, belief.trusted)

    def _belief(self, weights: Mapping[Hashable, float], trusted: bool) -> Belief:
        trusted = len(weights) == 1 or (trusted and bool(weights))
        if not trusted or not any(weights.values()):
            weights = dict.fromkeys(weights, 1.0)
        total = sum(weights.values())
        shares = {state: weight / total for state, weight in weights.items()}
        key = trusted, frozenset((state, round(share, _PLACES)) for state, share in shares.items())
        if key not in self._known:
            self._spend(_BELIEF_COST + len(shares))
            belief = self._known[key] = Belief()
            belief.number, belief.follow = len(self.beliefs), self._follow
            belief.weights, belief.trusted = shares, trusted
            self.beliefs.append(belief)
        return self._known[key]

    def _moves_from(self, state: Hashable, setting: int) -> dict[int, list[tuple[Hashable, float]]]:
        if (state, setting) not in self._moves:
            moves = self.machines[setting].moves(state)
            self._spend(len(moves))
            ways = self._moves[state, setting] = {}
            for outcome, to, chance in moves:
                ways.setdefault(self._places[outcome], []).append((to, float(chance)))
        return self._moves[state, setting]

    def _spend(self, moves: int) -> None:
        self._work += moves
        if self._work > AUDIT_MOVES.value:
            advice = "Its draws lead to too many different states. Audit fewer rows at a time."
            raise AUDIT_MOVES.spent("Replaying this log", advice)
