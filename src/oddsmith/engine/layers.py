"""Puts a graph with no loops into layers, so that it can be solved by backward induction."""

import numpy as np

from oddsmith.engine.model import Ints, runs

_LOW_HALF = 2**32 - 1


def packed(sources: Ints, targets: Ints) -> Ints:
    """The different edges, as one number each."""
    edges = np.sort(sources.astype(np.int64) << 32 | targets)
    different: Ints = edges[np.diff(edges, prepend=-1) != 0]
    return different


def layers(edges: Ints, size: int) -> list[Ints] | None:
    """The nodes, each in a later layer than all that lead to it. None if there is a loop.

    This is Kahn's topological sort, taking all the nodes that are ready at once.
    """
    edges.sort()
    first = np.searchsorted(edges, np.arange(size + 1) << 32)
    targets = (edges & _LOW_HALF).astype(np.int32)
    waiting_for = np.bincount(targets, minlength=size)
    found, ready = [], np.flatnonzero(waiting_for == 0)
    while len(ready):
        found.append(ready)
        met = targets[runs(first[ready], first[ready + 1] - first[ready])]
        np.subtract.at(waiting_for, met, 1)
        ready = np.unique(met[waiting_for[met] == 0])
    return None if waiting_for.any() else found
