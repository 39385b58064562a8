"""What `solve` gives for a game with hidden information."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from oddsmith.dice import Die
from oddsmith.games.hidden.decisions import Strategies
from oddsmith.games.hidden.solved import Equilibrium, equilibrium
from oddsmith.report.result import Result
from oddsmith.rules.forks import Player
from oddsmith.rules.states import Call


@dataclass(frozen=True)
class Bluff(Result):
    """The value of the game, and strategies for both players that neither can improve on."""

    name: str
    value: Fraction | float
    error: float
    tail: float
    exploitability: Fraction | float
    automatic: bool | None
    rival_automatic: bool | None
    rival_matters: bool
    dull: bool
    distribution: Die
    _solved: Equilibrium = field(repr=False, compare=False)
    _explain: bool = field(repr=False)

    @property
    def never(self) -> dict[Player, tuple[str, ...]]:
        """The options that no best strategy takes, wherever they are offered."""
        return self._solved.never

    @property
    def policy(self) -> Strategies:
        return self._solved.policy

    @property
    def policy_words(self) -> list[str]:
        return self.policy.words

    @property
    def policy_complete(self) -> bool:
        return True

    @property
    def distribution_tail(self) -> float:
        return float(self.distribution.tail)


def solve_hidden(
    call: Call, root: Any, *, name: str, minimize: bool = False, explain: bool = False
) -> Bluff:
    solved = equilibrium(call, root, minimize=minimize)
    found = solved.findings
    return Bluff(
        name=name,
        value=solved.value,
        error=solved.error,
        tail=solved.tail,
        exploitability=solved.exploitability,
        automatic=found.automatic,
        rival_automatic=found.rival_automatic,
        rival_matters=found.rival_matters,
        dull=found.dull,
        distribution=solved.die,
        _solved=solved,
        _explain=explain,
    )
