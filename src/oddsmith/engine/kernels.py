"""The hot loops, written so that they run either as they are or compiled by Numba."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np

from oddsmith.engine.model import Floats, Ints, Mask

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

BIG = 200_000  # edges; below this, loading Numba takes longer than it saves


def sized(kernel: Kernel, edges: int) -> Kernel:
    """The kernel, compiled if the board is big and Numba is at hand."""

    def as_it_is(*arrays: Any) -> Any:
        # Python reads single items from a memoryview several times faster than from an array.
        return kernel(*(array.data for array in arrays))

    return cast(Kernel, (compiled(kernel) if edges >= BIG else None) or as_it_is)


@cache
def compiled(kernel: Callable[..., Any]) -> Any:
    """None where Numba is not installed."""
    try:
        from numba import njit
    except ImportError:
        return None
    try:
        return njit(cache=True, nogil=True)(kernel)
    except RuntimeError:  # no folder can be written to, so there is nowhere for a cache
        return njit(nogil=True)(kernel)


def strong_components(first: Ints, target: Ints, alive: Mask) -> tuple[Ints, Ints]:
    """Tarjan's algorithm, without recursion: each node's component, and the order of finishing.

    A component is numbered after all that it can reach, and node 0's before any that it cannot.
    """
    size = len(first) - 1
    label, met, low, finished = [-1] * size, [0] * size, [0] * size, [0] * size
    trail, unlabelled = [0] * (size + 1), [0] * size
    next_edge = [first[node] for node in range(size)]
    clock = labels = waiting = done = 0
    for root in range(size):
        trail[0], depth = root, 0 if met[root] else 1
        while depth:
            node = trail[depth - 1]
            if not met[node]:
                clock += 1
                met[node] = low[node] = clock
                unlabelled[waiting] = node
                waiting += 1
            edge, stop = next_edge[node], first[node + 1]
            while edge < stop and (not alive[edge] or met[target[edge]]):
                if alive[edge] and label[target[edge]] < 0:
                    low[node] = min(low[node], low[target[edge]])
                edge += 1
            next_edge[node] = edge
            if edge < stop:
                trail[depth] = target[edge]
                depth += 1
                continue
            finished[done] = node
            done, depth = done + 1, depth - 1
            if low[node] == met[node]:
                while label[node] < 0:
                    waiting -= 1
                    label[unlabelled[waiting]] = labels
                labels += 1
    return np.array(label, np.int32), np.array(finished, np.int32)


def prune(
    kind: Ints, first: Ints, source: Ints, first_in: Ints, edges_in: Ints, alive: Mask
) -> None:
    """Kill, in place, every edge into or out of a node that cannot keep to the living edges."""
    size = len(kind)
    spare, dead = [0] * size, [0] * size
    count = 0
    for node in range(size):
        for edge in range(first[node], first[node + 1]):
            spare[node] += alive[edge]
        if kind[node] == 0:  # luck cannot lose a single edge
            spare[node] = int(spare[node] == first[node + 1] - first[node])
        if spare[node] == 0:
            dead[count] = node
            count += 1
    while count:
        count -= 1
        node = dead[count]
        for edge in range(first[node], first[node + 1]):
            alive[edge] = False
        for edge in edges_in[first_in[node] : first_in[node + 1]]:
            if alive[edge]:
                alive[edge] = False
                spare[source[edge]] -= 1
                if spare[source[edge]] == 0:
                    dead[count] = source[edge]
                    count += 1


def sweep(
    kind: Ints,
    first: Ints,
    target: Ints,
    weight: Floats,
    gain: Floats,
    bonus: float,
    order: Ints,
    starts: Ints,
    values: Floats,
    tolerance: float,
    part: int,
    work: int,
) -> int:
    """Gauss-Seidel on one component after another. Gives the one at which the work ran out."""
    while part < len(starts) - 1 and work > 0:
        change = size = 0.0
        for node in order[starts[part] : starts[part + 1]]:
            sign = kind[node]
            value = -np.inf if sign else 0.0
            for edge in range(first[node], first[node + 1]):
                worth = gain[edge] + weight[edge] * values[target[edge]]
                value = max(value, sign * worth) if sign else value + worth
            value = bonus + (sign * value if sign else value)
            change, size = max(change, abs(value - values[node])), max(size, abs(value))
            values[node] = value
            work -= first[node + 1] - first[node]
        if not change > tolerance + 1e-15 * size:
            part += 1
    return part
