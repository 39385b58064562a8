"""From a randomizer's machine, which is explored on demand, to a chain with numbered states."""

from collections.abc import Hashable
from fractions import Fraction
from math import log

from oddsmith.forecast.chain.markov import HitChain, Link
from oddsmith.limits import FORECAST_STATES
from oddsmith.randomizers.machine import Machine

_LONG_LADDER = 2_000
_LOG_OF_LEAST_FLOAT = -760


def chain_of(machine: Machine, name: str) -> HitChain:
    if machine.size > _LONG_LADDER and (ladder := _shortened_ladder(machine)):
        return ladder
    FORECAST_STATES.check(machine.size, f"Forecasting {name}", "Try a smaller one.")
    states = list(machine.starts)
    numbers = {state: number for number, state in enumerate(states)}

    def number_of(state: Hashable) -> int:
        if state not in numbers:
            numbers[state] = len(states)
            states.append(state)
        return numbers[state]

    # The list grows as it is read, which makes this a breadth-first search.
    moves = [[(m.chance, m.outcome, number_of(m.state)) for m in machine.moves(s)] for s in states]
    return HitChain(dict(enumerate(machine.starts.values())), moves, machine.exact, states=states)


def _shortened_ladder(machine: Machine) -> HitChain | None:
    """A built-in count of misses, as far as anyone could climb it, or None for another machine.

    The chance of getting past rung 31,000 of the 637,000 in prd:0.1% is too small for a float.
    """
    if machine.shown is None or machine.block or len(machine.starts) > 1:
        return None
    [foot] = machine.starts
    rungs, reach = [foot], 0.0
    moves: list[list[Link]] = []
    while reach > _LOG_OF_LEAST_FLOAT:
        row = machine.moves(rungs[-1])
        misses = [move for move in row if not move.outcome]
        if len(misses) != 1 or any(move.outcome != (move.state == foot) for move in row):
            return None
        if len(moves) >= FORECAST_STATES.value:
            return None
        moves.append(
            [(move.chance, move.outcome, 0 if move.outcome else len(moves) + 1) for move in row]
        )
        rungs.append(misses[0].state)
        reach += log(misses[0].chance)
    moves.append([(Fraction(1), True, 0)])
    return HitChain({0: Fraction(1)}, moves, False, machine.size - len(moves), rungs)
