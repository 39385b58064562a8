"""Exact solutions of x = b + W x for a sparse W.

Unknowns are eliminated while that is cheap, fewest neighbours first (Markowitz's order). The
dense core that is left goes to FLINT.
"""

from collections.abc import Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush

from flint import fmpq, fmpq_mat

Row = dict[int, fmpq]

ZERO, ONE = fmpq(0), fmpq(1)
_CHEAP = 150  # entries touched in eliminating one unknown


class OverBudgetError(Exception):
    """The arithmetic would take more steps than it was given."""


class Budget:
    """Steps of exact arithmetic left, each about a microsecond."""

    def __init__(self, steps: float) -> None:
        self.steps = steps

    def spend(self, operations: float, like: fmpq = ZERO) -> None:
        """Pay for some multiplications and additions of numbers of about this length."""
        self.steps -= operations * (1 + (like.height_bits() / 600) ** 1.5)
        if self.steps < 0:
            raise OverBudgetError


def to_fmpq(number: int | Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def to_fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


class Equations:
    """Factored once, and then solved for any b. Raises ZeroDivisionError if I - W is singular."""

    def __init__(self, rows: Sequence[Row], budget: Budget) -> None:
        self._budget = budget
        self._rows = [dict(row) for row in rows]
        self._users: list[set[int]] = [set() for _ in rows]
        for unknown, row in enumerate(rows):
            for used in row:
                self._users[used].add(unknown)
        self._steps: list[tuple[int, fmpq, list[tuple[int, fmpq]]]] = []
        self._core = self._eliminate_cheap()

    def solve(self, constants: Sequence[fmpq]) -> list[fmpq]:
        x = list(constants)
        for unknown, factor, users in self._steps:
            if value := x[unknown]:
                x[unknown] = value = value * factor
                self._budget.spend(len(users) + 1, value)
                for user, weight in users:
                    x[user] += weight * value
        if any(x[unknown] for unknown in self._core):
            for unknown, value in zip(self._core, self._solve_core(x), strict=True):
                x[unknown] = value
        for unknown, _, _ in reversed(self._steps):
            for used, weight in self._rows[unknown].items():
                x[unknown] += weight * x[used]
            self._budget.spend(len(self._rows[unknown]), x[unknown])
        return x

    def _cost(self, unknown: int) -> int:
        return len(self._rows[unknown]) * len(self._users[unknown])

    def _eliminate_cheap(self) -> list[int]:
        queue = [(self._cost(unknown), unknown) for unknown in range(len(self._rows))]
        heapify(queue)
        core = []
        while queue:
            cost, unknown = heappop(queue)
            if self._cost(unknown) > cost:
                heappush(queue, (self._cost(unknown), unknown))
            elif self._cost(unknown) > _CHEAP:
                core.append(unknown)
            else:
                self._eliminate(unknown)
        return core

    def _eliminate(self, unknown: int) -> None:
        row, users = self._rows[unknown], self._users[unknown] - {unknown}
        factor = 1 / (1 - row.pop(unknown, ZERO))
        for used in row:
            row[used] *= factor
            self._users[used] |= users
            self._users[used].discard(unknown)
        weights = [(user, self._rows[user].pop(unknown)) for user in users]
        for user, weight in weights:
            other = self._rows[user]
            for used, onward in row.items():
                other[used] = other.get(used, ZERO) + weight * onward
        self._budget.spend(8 + len(users) * len(row), next(iter(row.values()), factor))
        self._steps.append((unknown, factor, weights))

    def _solve_core(self, constants: list[fmpq]) -> list[fmpq]:
        size, place = len(self._core), {unknown: at for at, unknown in enumerate(self._core)}
        bits = max(w.height_bits() for unknown in self._core for w in self._rows[unknown].values())
        given = max(constants[unknown].height_bits() for unknown in self._core)
        self._budget.spend(size**2 * (1 + (size * (bits + 8) + given) * (1 + bits / 64) / 3000))
        matrix = fmpq_mat(size, size)
        for at, unknown in enumerate(self._core):
            matrix[at, at] = ONE
            for used, weight in self._rows[unknown].items():
                matrix[at, place[used]] -= weight
        column = fmpq_mat(size, 1, [constants[unknown] for unknown in self._core])
        return list(matrix.solve(column).entries())
