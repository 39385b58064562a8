"""Floating-point solutions of x = b + W x for a sparse W.

SciPy is slow to import, so small systems do without it.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from oddsmith.engine.linear import OverBudgetError
from oddsmith.engine.model import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_DENSE = 200  # unknowns
_SMALL_PART = 2000  # nodes: a part of this size can fill in completely and still be quick
_HUB = 200  # neighbours: SuperLU leaves such a node until last, where it causes little fill
_FACTOR_WORK = 2e11
_RESTARTS, _ITERATIONS = 5, 500


def solver(size: int, rows: Ints, columns: Ints, weights: Floats) -> Callable[[Floats], Floats]:
    """From b to x, for the W with these entries. RuntimeError means that I - W is singular."""
    if size <= _DENSE:
        cells = np.bincount(rows * size + columns, weights, size * size).reshape(size, size)
        return partial(_densely, np.eye(size) - cells)
    from scipy.sparse import csc_array, csr_array, eye_array
    from scipy.sparse.csgraph import connected_components
    from scipy.sparse.linalg import splu

    links = csr_array((weights, (rows, columns)), shape=(size, size))
    matrix = csc_array(eye_array(size) - links)
    _, label = connected_components(links, connection="strong")
    sizes = np.bincount(label)
    if sizes.max() <= _SMALL_PART:
        # Part by part the matrix is triangular, so almost nothing fills in.
        order = np.argsort(label, kind="stable")
        back = np.argsort(order)
        factors = splu(matrix[order][:, order], permc_spec="NATURAL", diag_pivot_thresh=0)
        return lambda constants: factors.solve(constants[order])[back]
    if _factor_work(links, np.flatnonzero(label == sizes.argmax())) <= _FACTOR_WORK:
        return splu(matrix).solve
    return partial(_by_iteration, csr_array(matrix))


def _densely(matrix: Floats, constants: Floats) -> Floats:
    try:
        return np.asarray(np.linalg.solve(matrix, constants), np.float64)
    except np.linalg.LinAlgError as error:
        raise RuntimeError(error) from None


def _by_iteration(matrix: "csr_array[np.float64]", constants: Floats) -> Floats:
    """Graphs too tangled to factor are the ones on which Krylov methods do well."""
    from scipy.sparse.linalg import bicgstab

    x, left = np.zeros(len(constants)), constants
    for _ in range(_RESTARTS):
        if (size := np.abs(left).max()) <= 1e-14 * np.abs(x).max():
            return x
        # BiCGSTAB can break down on a start that is all zeros but one; a dense guess avoids that.
        guess = np.cos(np.arange(len(x))) / len(x)
        x = x + size * bicgstab(matrix, left / size, guess, rtol=1e-9, maxiter=_ITERATIONS)[0]
        left = constants - matrix @ x
    raise OverBudgetError


def _factor_work(links: "csr_array[np.float64]", part: Ints) -> float:
    """The cost of factoring one part within its envelope, which SuperLU's own order beats."""
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    both_ways = csr_array(abs(links) + abs(links.T) + eye_array(links.shape[0]))
    part = part[np.diff(both_ways.indptr)[part] <= _HUB]
    if not len(part):
        return np.inf
    block = csr_array(both_ways[part][:, part])
    order = reverse_cuthill_mckee(block, symmetric_mode=True)
    banded = csr_array(block[order][:, order])
    widths = np.arange(len(part)) - np.minimum.reduceat(banded.indices, banded.indptr[:-1])
    return float(np.square(widths, dtype=float).sum())
