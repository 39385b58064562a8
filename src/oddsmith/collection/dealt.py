"""Collecting from a randomizer with a memory, such as a bag or a banner with pity."""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction

import numpy as np

from oddsmith.collection.outlook import Floats, Runs, Wanted
from oddsmith.collection.simulation import Collectors, Sampled
from oddsmith.collection.states import RunByRun, Shelf, TooManyStatesError
from oddsmith.limits import FORECAST_STATES
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.forms import outcome_machine
from oddsmith.randomizers.machine import summed
from oddsmith.randomizers.runtime.stream import Stream

HIT = "hit"  # the one item of a randomizer that only hits or misses


def item_of(outcome: object) -> str:
    """Empty for a miss."""
    return HIT if outcome is True else "" if outcome is False or outcome is None else str(outcome)


def chances_without_memory(randomizer: Randomizer) -> dict[str, Fraction] | None:
    """The chance of each item, if every draw is like every other."""
    if randomizer.state_bits:
        return None
    machine = outcome_machine(randomizer)
    [state] = machine.starts
    return summed((item_of(outcome), chance) for outcome, _, chance in machine.moves(state))


def followed_machine(randomizer: Randomizer, wanted: Wanted, rolls: int) -> RunByRun:
    from scipy.sparse import csr_array

    machine = outcome_machine(randomizer, [i for i in randomizer.items if str(i) in wanted] or None)
    if machine.size > FORECAST_STATES.value:
        raise TooManyStatesError
    Shelf(wanted, others=machine.size // 8 + 1)  # `size` is only a bound, but can rule it out early
    states: list[Hashable] = list(machine.starts)
    places = {state: at for at, state in enumerate(states)}
    moves: dict[str, list[tuple[float, int, int]]] = defaultdict(list)
    for at, state in enumerate(states):
        for outcome, after, chance in machine.moves(state):
            if places.setdefault(after, len(states)) == len(states):
                states.append(after)
            item = item_of(outcome)
            moves[item if item in wanted else ""].append((float(chance), places[after], at))
    size, shelf = len(states), Shelf(wanted, others=len(states))
    matrices = {}
    for item, entries in moves.items():
        chances, rows, columns = zip(*entries, strict=True)
        matrices[item] = csr_array((chances, (rows, columns)), shape=(size, size))
    first = np.array([float(machine.starts.get(state, 0)) for state in states])

    def draw(chances: Floats) -> Floats:
        for _ in range(rolls):
            flat, chances = chances.reshape(size, -1), np.zeros_like(chances)
            for item, matrix in matrices.items():
                chances += shelf.given((matrix @ flat).reshape(chances.shape), item)
        return chances

    return RunByRun(shelf, np.multiply.outer(first, shelf.empty()), draw)


def simulated_stream(
    randomizer: Randomizer, wanted: Wanted, rolls: int, players: int, seed: int
) -> Sampled:
    collectors = Collectors(players, wanted)
    batch = Stream.batch(randomizer, players, seed=seed)

    def draw(playing: Runs) -> None:
        for _ in range(rolls):
            collectors.spend(10 * players)
            drawn = batch.draw()[playing].tolist()
            places = {each: collectors.places.get(item_of(each), -1) for each in set(drawn)}
            collectors.give(playing, np.array([places[each] for each in drawn]))

    return Sampled(collectors, draw)
