"""Limits on size and work, and the way to raise them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, log10
from types import MappingProxyType

from oddsmith.advice import front_door
from oddsmith.errors import LimitError, OddsmithError, quoted, unknown

LIMITS: dict[str, "Limit"] = {}
_allowed: ContextVar[Mapping[str, int]] = ContextVar("allowed", default=MappingProxyType({}))


class Limit:
    """The most of something that is taken on unasked. `unit` is what it counts, in the plural.

    A `fixed` limit guards what no setting could make work, and cannot be raised.
    """

    def __init__(self, name: str, default: int, unit: str, *, fixed: bool = False) -> None:
        self.name = name
        self.default = default
        self.unit = unit
        self.fixed = fixed
        LIMITS[name] = self

    @property
    def value(self) -> int:
        return _allowed.get().get(self.name, self.default)

    def check(self, needed: float, job: str, advice: str = "") -> None:
        """Refuse a job whose cost was counted beforehand. `job` opens the sentence."""
        if needed > self.value:
            problem = f"{job} needs {_roughly(needed)} {self.unit}; the limit is {self.value:,}."
            raise self._refusal(problem, advice, needed)

    def spent(self, job: str, advice: str = "") -> LimitError:
        """The refusal of a job that could not be counted beforehand and has used up its budget."""
        problem = f"{job} went past the limit of {self.value:,} {self.unit}."
        return self._refusal(problem, advice, 5 * self.value)

    def _refusal(self, problem: str, advice: str, needed: float) -> LimitError:
        enough = 2 * int(needed) if needed < 1000 * self.value else "N"
        raising = f"To raise the limit, {front_door().raise_limit(self.name, enough)}."
        error = LimitError(" ".join(filter(None, [problem, advice, "" if self.fixed else raising])))
        error.limit = self.name
        return error


@contextmanager
def allow(**limits: int) -> Iterator[None]:
    """Change limits by name inside a `with` block: `with allow(states=10_000_000): ...`."""
    for name, value in limits.items():
        if name not in LIMITS:
            raise unknown("limit", name, sorted(n for n in LIMITS if not LIMITS[n].fixed))
        if LIMITS[name].fixed:
            raise OddsmithError(f"The limit on {LIMITS[name].unit} cannot be changed.")
        if not isinstance(value, int | float) or not 1 <= value < inf:
            raise OddsmithError(f"The limit {name} must be 1 or more, not {quoted(value)}.")
    token = _allowed.set({**_allowed.get(), **{name: int(n) for name, n in limits.items()}})
    try:
        yield
    finally:
        _allowed.reset(token)


def allowed() -> dict[str, int]:
    """The limits changed so far, for `allow` to apply again in another process."""
    return dict(_allowed.get())


def _roughly(amount: float) -> str:
    if amount == inf:
        return "countless"
    return f"{round(amount):,}" if amount < 10**15 else f"about 10^{round(log10(amount))}"
