"""The sparse linear programme for a player's best plan, solved in floating point by HiGHS.

This is the sequence-form programme. The unknowns are the plan x, then a promise q for the whole
game and for each of the other player's situations. Maximise the first promise, where the plan adds
up (Ex = e) and no reply breaks a promise (F'q - A'x <= 0).
"""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import count
from threading import Thread
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

from oddsmith.games.hidden.rationals import to_float
from oddsmith.games.hidden.sequence_form import Sequences, Viewpoint
from oddsmith.report.progress import progress

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

NOISE = 1e-9  # a weight or a slack below this is rounding, where the largest gain is 1
_OPTIMAL, _INFEASIBLE = 0, 2
_TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


class UnsolvedError(Exception):
    """HiGHS stopped without an answer. Every caller has something else to try or to say."""


class InfeasibleError(UnsolvedError):
    """There is no plan on the face."""


@dataclass(frozen=True)
class PlanFace:
    """A set of plans: those that use only `usable` sequences and keep `binding` replies level."""

    usable: Flags
    binding: Flags


@dataclass(frozen=True)
class Optimum:
    """The best plan on a face, the face of all that are as good, and the replies' dual weights."""

    plan: Floats
    face: PlanFace
    replies: Floats


class Programme:
    """One player's programme. Gains are scaled to at most 1, as HiGHS's tolerances are absolute."""

    def __init__(self, side: Viewpoint) -> None:
        self.size = side.own.count
        self.gains = _gains(side)
        promises = _flow(side.other).T
        flow = _flow(side.own)
        self.flow = sparse.hstack([flow, _zeros(flow.shape[0], promises.shape[1])], format="csr")
        self.replies = sparse.hstack([-self.gains.T, promises], format="csr")
        self.everything = PlanFace(np.ones(self.size, bool), np.zeros(side.other.count, bool))

    def safest(self) -> Optimum:
        """The plan that guarantees most. Its dual weights are the other player's."""
        return self.best(np.append(np.zeros(self.size), 1.0), self.everything)

    def best(self, prize: Floats, face: PlanFace) -> Optimum:
        """The plan on the face that collects the most of a prize for each sequence."""
        level = sparse.vstack([self.flow, self.replies[face.binding]])
        found = _solve(
            c=self._cost(prize),
            A_ub=self.replies[~face.binding],
            b_ub=np.zeros(np.count_nonzero(~face.binding)),
            A_eq=level,
            b_eq=_first(level.shape[0]),
            bounds=self._bounds(face, np.inf),
        )
        replies = np.zeros(len(face.binding))
        replies[~face.binding] = -found.ineqlin.marginals
        usable = face.usable & (found.lower.marginals[: self.size] <= NOISE)
        narrower = PlanFace(usable, face.binding | (replies > NOISE))
        return Optimum(found.x[: self.size], narrower, replies)

    def ever_used(self, face: PlanFace) -> Flags:
        """Which sequences some plan on the face uses.

        Plans may be added together here, so one sum has a weight of 1 or more on all of those.
        """
        level = sparse.vstack([self.flow[1:], self.replies[face.binding]])
        rows = sparse.vstack([level, self.replies[~face.binding]], format="csr")
        # Each weight is split in two: a part up to 1, which earns a prize, and the rest.
        split = sparse.hstack([rows[:, : self.size], rows], format="csr")
        zeros, equal = np.zeros(rows.shape[0]), level.shape[0]
        found = _solve(
            c=np.append(-np.ones(self.size), np.zeros(rows.shape[1])),
            A_ub=split[equal:],
            b_ub=zeros[equal:],
            A_eq=split[:equal],
            b_eq=zeros[:equal],
            bounds=np.vstack([self._bounds(face, 1)[: self.size], self._bounds(face, np.inf)]),
        )
        return np.asarray(found.x[: self.size] > 0.5)

    def _cost(self, prize: Floats) -> Floats:
        return np.append(-prize, np.zeros(self.flow.shape[1] - len(prize)))

    def _bounds(self, face: PlanFace, most: float) -> Floats:
        bounds = np.tile([-np.inf, np.inf], (self.flow.shape[1], 1))
        bounds[: self.size, 0] = 0
        bounds[: self.size, 1] = np.where(face.usable, most, 0)
        return bounds


def _gains(side: Viewpoint) -> sparse.csr_array:
    own = [own for own, row in side.gains.items() for _ in row]
    other = [other for row in side.gains.values() for other in row]
    scale = side.scale
    gains = [to_float(gain / scale) for row in side.gains.values() for gain in row.values()]
    return sparse.csr_array((gains, (own, other)), shape=(side.own.count, side.other.count))


def _flow(sequences: Sequences) -> sparse.csr_array:
    """Row 0 picks the empty sequence; each other is a situation's options less what leads to it."""
    entries = [(1.0, 0, 0)]
    for row, (parent, options) in enumerate(sequences.forks(), 1):
        entries += [(-1.0, row, parent), *((1.0, row, option) for option in options)]
    signs, rows, columns = zip(*entries, strict=True)
    return sparse.csr_array((signs, (rows, columns)))


def _zeros(rows: int, columns: int) -> sparse.csr_array:
    return sparse.csr_array((rows, columns))


def _first(length: int) -> Floats:
    return np.append(1.0, np.zeros(length - 1))


def _solve(**problem: Any) -> Any:
    options: Any = _TOLERANCES
    found = _interruptibly(lambda: linprog(**problem, method="highs-ds", options=options))
    if found.status != _OPTIMAL:
        raise (InfeasibleError if found.status == _INFEASIBLE else UnsolvedError)(found.message)
    return found


def _interruptibly(job: Callable[[], Any]) -> Any:
    """HiGHS never looks for Ctrl-C, so it works in a thread that can be left behind."""
    answer: Future[Any] = Future()

    def work() -> None:
        try:
            answer.set_result(job())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=work, daemon=True).start()
    with progress("Seconds spent weighing strategies") as reached:
        for tenths in count():
            if wait([answer], timeout=0.1).done:
                break
            reached(tenths // 10)
    return answer.result()
