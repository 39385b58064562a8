"""The search for a best plan that never mixes, by branch and bound.

The question is NP-hard, so the search has a budget. It does not use HiGHS's own integer solver,
which in version 1.12 can print to stdout and so spoil JSON.
"""

from dataclasses import dataclass, replace
from math import lcm

import numpy as np
from flint import fmpq

from oddsmith.engine.linear import ONE, ZERO
from oddsmith.games.hidden.linear_programme import (
    NOISE,
    Floats,
    InfeasibleError,
    PlanFace,
    Programme,
    UnsolvedError,
)
from oddsmith.games.hidden.sequence_form import Plan, Viewpoint

# Work is counted in the options and gains that are looked at.
_TRIED_OUTRIGHT = 200_000  # with less work than this, trying every pure plan beats splitting
_SETTING_UP = 5_000  # what any programme costs, however small


@dataclass(frozen=True)
class Automatic:
    """Whether some best plan never mixes (None if the search was given up), and that plan."""

    exists: bool | None
    plan: Plan | None = None


def could_be_pure(side: Viewpoint, least: fmpq, most: fmpq) -> bool:
    """What a pure plan guarantees is a sum of gains, so it has their common denominator."""
    unit = lcm(*{int(gain.q) for row in side.gains.values() for gain in row.values()})
    return bool((most * unit).floor() >= least * unit)


def is_level(side: Viewpoint, plan: Plan) -> bool:
    """Whether the plan gains the same whatever the other player does."""
    replies = side.replies(plan)
    return all(replies[k] == replies[ks.start] for _, ks in side.other.forks() for k in ks)


@dataclass(frozen=True)
class PureSearch:
    """Looks for a pure plan that guarantees `least`, favouring sequences with a high `prize`."""

    side: Viewpoint
    programme: Programme
    prize: Floats
    least: fmpq
    level: bool = False  # whether the plan must also leave every reply level

    def on(self, face: PlanFace, budget: int) -> Automatic:
        if self.level:
            face = replace(face, binding=np.ones_like(face.binding))
        waiting, thorough = [face], True
        while waiting and (budget := budget - self._programme_cost) >= 0:
            try:
                plans, narrower = self._explore(waiting.pop())
            except InfeasibleError:
                continue
            except UnsolvedError:
                thorough = False
                continue
            for plan in filter(self._will_do, map(self._plan, plans)):
                return Automatic(True, plan)
            waiting += narrower
            budget -= len(plans) * self._plan_cost
        return Automatic(False if thorough and not waiting else None)

    @property
    def _programme_cost(self) -> int:
        return _SETTING_UP + 10 * self.side.own.count + self.programme.replies.nnz

    @property
    def _plan_cost(self) -> int:
        own = self.side.own
        return (
            own.count
            + self.programme.replies.nnz * (1 + len(own.offered)) // own.count
            + self.side.other.count
        )

    def _explore(self, face: PlanFace) -> tuple[list[list[int]], list[PlanFace]]:
        """Pure plans to try, and the parts of the face that are left to search after them."""
        if (plans := self._every_plan(face)) is not None:
            return sorted(plans, key=lambda plan: -self.prize[plan].sum()), []
        weights = self.programme.best(self.prize, face).plan
        nearest, taken = np.zeros(len(weights), bool), []
        nearest[0] = True
        for parent, options in self.side.own.forks():
            part = slice(options.start, options.stop)
            if nearest[parent]:
                option = options[int(np.argmax(weights[part] + face.usable[part]))]
                nearest[option] = True
                if np.count_nonzero(face.usable[part]) > 1:
                    taken.append((weights[option] > weights[parent] - NOISE, option, part))
        # Split where the best plan first mixes: either that option is always taken, or never.
        return [np.flatnonzero(nearest).tolist()], _halves(face, *min(taken)[1:]) if taken else []

    def _every_plan(self, face: PlanFace) -> list[list[int]] | None:
        """The sequences of each pure plan on the face, unless there are too many."""
        most = _TRIED_OUTRIGHT // self._plan_cost
        onward = [[[sequence]] if usable else [] for sequence, usable in enumerate(face.usable)]
        for parent, options in reversed(self.side.own.forks()):
            ways = [way for option in options for way in onward[option]]
            if len(ways) * len(onward[parent]) > most:
                return None
            onward[parent] = [plan + way for plan in onward[parent] for way in ways]
        return onward[0]

    def _plan(self, sequences: list[int]) -> Plan:
        plan = [ZERO] * self.side.own.count
        for sequence in sequences:
            plan[sequence] = ONE
        return plan

    def _will_do(self, plan: Plan) -> bool:
        good = self.side.guarantee(plan) >= self.least
        return good and (not self.level or is_level(self.side, plan))


def _halves(face: PlanFace, option: int, options: slice) -> list[PlanFace]:
    never, always = face.usable.copy(), face.usable.copy()
    always[options] = False
    never[option], always[option] = False, True
    return [PlanFace(never, face.binding), PlanFace(always, face.binding)]
