"""Values in floating point, with a proof of how far out they can be.

A guess v is checked, not trusted, as in optimistic value iteration (Hartmanns and Kaminski). We
find a margin D such that one backup moves v + D strictly down and v - D strictly up, whatever the
rounding. The true values then lie between the two. If that margin is too wide, the guess's exact
residuals become the gains of a second game, whose values correct the first.
"""

from dataclasses import dataclass, replace
from math import inf, ulp

import numpy as np
from flint import fmpq

from oddsmith.engine.components import Parts
from oddsmith.engine.iterate import Network
from oddsmith.engine.linear import ZERO, to_fmpq
from oddsmith.engine.model import LUCK, Board, Floats, Ints, to_float
from oddsmith.engine.native import run
from oddsmith.report.progress import progress

WANTED = 1e-9
_EPSILON = 2.0**-52
_SMALLEST = 1e-280  # covers underflow


@dataclass(frozen=True)
class Estimate:
    values: Floats
    picks: Ints
    error: float  # of the start's value; infinite if nothing could be proved

    @property
    def is_good(self) -> bool:
        """Within 1e-9, or as near as a float of this size can be."""
        return self.error < inf and self.error <= max(WANTED, 4 * ulp(self.values[0]))


@np.errstate(all="ignore")  # values that overflow just fail the proof
def estimate(board: Board, parts: Parts, can_last: bool = True) -> Estimate:
    """The board must have no stalls: no loop in which nothing is gained or lost for ever."""
    network = replace(network_of(board, parts), can_last=can_last)
    found = _proved(network)
    if found.is_good or not np.isfinite(found.values).all():
        return found
    correction = _proved(replace(network, gain=_residuals(board, found.values)))
    values = found.values + correction.values
    refined = Estimate(values, correction.picks, correction.error + ulp(values[0]))
    return refined if refined.error < found.error else found


def network_of(board: Board, parts: Parts) -> Network:
    scales, shifts = np.array([[to_float(p.scale), to_float(p.shift)] for p in board.payoffs]).T
    chances = board.float_chances()
    weight, gain = chances * scales[board.payoff], chances * shifts[board.payoff]
    return Network(board, parts, board.kind, weight, gain)


def _proved(network: Network) -> Estimate:
    board, values = network.board, network.settle()
    picks = network.greedy(values)
    if not np.isfinite(values).all():
        return Estimate(values, picks, inf)
    shape, edges = (network.kind, board.first, board.target), len(board.target)
    weight, gain = network.weight.copy(), network.gain.copy()
    run(_turn_into_slips, *shape, weight, gain, values, picks, work=3 * edges)
    pad = float(gain.max()) / 4
    slips = replace(network, kind=np.abs(network.kind), weight=weight, gain=gain, bonus=pad)
    margin = slips.settle(tolerance=pad / 4)
    holds = run(_covers_slips, *shape, weight, gain, margin, work=edges)
    return Estimate(values, picks, float(margin[0]) if holds else inf)


def _turn_into_slips(
    kind: Ints, first: Ints, target: Ints, weight: Floats, gain: Floats, values: Floats, picks: Ints
) -> int:
    """Make each gain, in place, the most by which that step can leave the guess behind."""
    for node in range(len(kind)):
        start, stop = first[node], first[node + 1]
        # Each term is rounded a few times, and a sum once more for each of its terms.
        rounding, total = _EPSILON * (4 if kind[node] else 4 + stop - start), 0.0
        for edge in range(start, stop):
            carried = weight[edge] * values[target[edge]]
            worth = gain[edge] + carried
            total += worth
            ahead = kind[node] * (worth - values[node])
            ahead = abs(ahead) if edge == picks[node] else ahead
            gain[edge] = (
                ahead + rounding * (abs(gain[edge]) + abs(carried) + abs(ahead)) + _SMALLEST
            )
            weight[edge] = abs(weight[edge]) * (1 + rounding)
        if kind[node] == 0:
            gain[start] += abs(total - values[node]) * (1 + rounding)
    return 0


def _covers_slips(
    kind: Ints, first: Ints, target: Ints, weight: Floats, gain: Floats, margin: Floats
) -> bool:
    """Whether each node's margin is more than its own slip plus the margin that comes after."""
    for node in range(len(kind)):
        needed = 0.0
        for edge in range(first[node], first[node + 1]):
            slip = gain[edge] + weight[edge] * margin[target[edge]]
            needed = slip if kind[node] else needed + slip
            if not (needed < margin[node] and margin[node] > 0):
                return False
    return True


def _residuals(board: Board, guess: Floats) -> Floats:
    """What each edge gains over the guess, worked out exactly and rounded only at the end."""
    values = [fmpq(*value.as_integer_ratio()) for value in guess.tolist()]
    chances = [to_fmpq(chance) for chance in board.chances]
    payoffs = [(to_fmpq(payoff.scale), to_fmpq(payoff.shift)) for payoff in board.payoffs]
    target, chance, payoff = board.target.tolist(), board.chance.tolist(), board.payoff.tolist()

    def worth(edge: int) -> fmpq:
        scale, shift = payoffs[payoff[edge]]
        total: fmpq = chances[chance[edge]] * (shift + scale * values[target[edge]])
        return total

    gain = np.zeros(len(target))
    with progress("Refining", board.size) as reached:
        for node, kind in enumerate(board.kind.tolist()):
            edges = board.edges(node)
            worths = [sum(map(worth, edges), ZERO)] if kind == LUCK else map(worth, edges)
            for edge, total in zip(edges, worths, strict=False):
                over = total - values[node]
                gain[edge] = int(over.p) / int(over.q)
            reached(node)
    return gain
