"""When to stop following a call whose paths are very long, or very many, and what to say then."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf, prod
from typing import Any, NamedTuple

from oddsmith.limits import RULE_STEPS
from oddsmith.rules.forks import Fork
from oddsmith.rules.mistakes import STATE_EXAMPLE, USE_STATE, UnrolledError, with_secrets
from oddsmith.rules.players import Figures, is_number
from oddsmith.rules.states import Placeholder

NEGLIGIBLE = 1e-18  # in a loop, paths less likely than this may be cut
FADED = 1e-120  # look this far if there is time, since a very rare result may be very large
_RARE = 1e-15  # paths less likely than this must no longer matter, or the value is growing


class GrowingError(UnrolledError):
    """The results of a loop grow as fast as their chances fade."""


class LongPath(NamedTuple):
    """The path that a replay is on."""

    forks: Sequence[Fork]
    picks: Sequence[int]
    hidden: bool  # whether the rule has secrets, which changes the advice

    @property
    def likelihood(self) -> float:
        path = zip(self.forks, self.picks, strict=True)
        return prod(fork.weights[at] / fork.total for fork, at in path if fork.weights)

    def endless(self, how: str) -> UnrolledError:
        advice = with_secrets() if self.hidden else f"{USE_STATE} {STATE_EXAMPLE}"
        return UnrolledError(f"This loop can go on for ever, {how}. {advice}")

    def refuse_growth(self, result: Any) -> None:
        """Raise if this result is so large that the paths which are cut might matter."""
        size = size_of(result.shift if type(result) is Placeholder else result)
        if size > 1e6 and 0 < (likelihood := self.likelihood) < _RARE and size > 1e-6 / likelihood:
            raise GrowingError(
                "This loop can go on for ever, and its result grows so fast that the average may"
                f" have no finite value. {USE_STATE}"
            )

    def check_budget(self, steps: int, budget: int, is_loop: bool) -> None:
        """Give up at the budget, or sooner if the share of the tree seen so far is hopeless."""
        seen, width = 0.0, 1.0
        for fork, pick in zip(self.forks, self.picks, strict=True):
            width /= len(fork.answers)
            seen += pick * width
        if is_loop and steps > budget:
            raise self.endless("in too many ways to follow")
        if not is_loop and steps > budget * min(1, 20 * (seen + width)):
            advice = f'Roll dice together where you can, as in roll("8d6"). {USE_STATE}'
            job = "Following every path through this rule"
            raise RULE_STEPS.spent(job, with_secrets() if self.hidden else advice)


def size_of(result: Any) -> float:
    """How far from 0 it is, with all its figures together."""
    if isinstance(result, Figures):
        return sum(map(size_of, result.values()))
    with suppress(OverflowError):
        return abs(float(result)) if is_number(result) else 0
    return inf
