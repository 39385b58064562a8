"""Counting a forecast's work before it is done. An operation takes about a nanosecond."""

from collections.abc import Callable
from typing import TypeVar

from oddsmith.limits import FORECAST_WORK
from oddsmith.report.progress import progress

T = TypeVar("T")

ARRAY_CALL = 8_000  # the cost of calling NumPy or SciPy, however small the arrays
_OPERATIONS_A_BYTE = 6

# Shares of the limit, for work that an answer can do without.
_EXTRA = 1 / 2
_FRACTIONS_ASKED_FOR = 1 / 3
_FRACTIONS_UNASKED = 1 / 500


class OutOfWorkError(Exception):
    """Never leaves this package: `required` and `optional` turn it into their own answers."""


class Work:
    def __init__(self, allowance: float, reached: Callable[[int], None]) -> None:
        self.allowance = allowance
        self.spent = 0.0
        self._reached = reached

    def affords(self, operations: float) -> bool:
        return self.spent + operations <= self.allowance

    def trial(self, repeats: int) -> "Work":
        """For the first of that many jobs, which must leave enough for the others."""
        return Work((self.allowance - self.spent) / repeats, self._reached)

    def hold(self, size: float) -> None:
        """Memory is rationed too: a job may hold a byte for every few operations it is allowed."""
        if size * _OPERATIONS_A_BYTE > self.allowance:
            raise OutOfWorkError

    def foresee(self, operations: float) -> None:
        """Give up now if work that is sure to come would go past the allowance."""
        if not self.affords(operations):
            raise OutOfWorkError

    def spend(self, operations: float) -> None:
        self.foresee(operations)
        self.spent += operations
        self._reached(int(self.spent))


def required(job: Callable[[Work], T], what: str, advice: str = "") -> T:
    """The job's answer, or a refusal. `what` opens its sentence."""
    try:
        return _within(job, 1)
    except OutOfWorkError:
        raise FORECAST_WORK.spent(what, advice) from None


def optional(job: Callable[[Work], T], share: float = _EXTRA) -> T | None:
    """The job's answer, or None if it takes more than its share of the limit."""
    try:
        return _within(job, share)
    except OutOfWorkError:
        return None


def in_fractions(job: Callable[[Work], T], asked_for: bool) -> T | None:
    """An exact answer if it comes at once, or, when it was asked for, within a few seconds."""
    return optional(job, _FRACTIONS_ASKED_FOR if asked_for else _FRACTIONS_UNASKED)


def _within(job: Callable[[Work], T], share: float) -> T:
    with progress("Forecasting, operations so far") as reached:
        return job(Work(share * FORECAST_WORK.value, reached))
