"""All the best plans of each player: finding one, choosing among them, and what they never do."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np
from flint import fmpq

from oddsmith.advice import front_door
from oddsmith.engine.linear import ONE, ZERO
from oddsmith.errors import OddsmithError
from oddsmith.games.hidden.automatic import Automatic, PureSearch, could_be_pure, is_level
from oddsmith.games.hidden.linear_programme import Floats, PlanFace, Programme, UnsolvedError
from oddsmith.games.hidden.sequence_form import Plan, Viewpoint
from oddsmith.games.hidden.sharpen import rounded, sharpened
from oddsmith.games.hidden.simplex import exact_plan
from oddsmith.games.hidden.symmetry import Folding, folded
from oddsmith.limits import AUTOMATIC_STEPS, COMPARED_OPTIONS, EXACT_OPTIONS

_FOLDED_FROM = 1_000  # options; looking for twins in a smaller game saves nothing
_LEEWAY = fmpq(1, 10**7)  # how far two inexact figures must differ before it is believed


class TestedPlan(NamedTuple):
    """A plan, and what it gains against each reply. The first of those is its guarantee."""

    plan: Plan
    replies: list[fmpq]


class Small(NamedTuple):
    """The best plans of the smaller game, in which twin situations are one."""

    plans: "BestPlans"
    folding: Folding

    def unfolded(self, other: "Small") -> TestedPlan:
        plan, replies = self.plans._found
        return TestedPlan(self.folding.unfold(plan), other.folding.share_out(replies))


class BestPlans:
    """One player's best plans, known from one of them and one of the other player's.

    By complementary slackness they are the plans that use only best replies to the other's plan,
    and that leave level every reply which the other's plan uses.
    """

    def __init__(
        self, side: Viewpoint, found: TestedPlan, against: TestedPlan, small: Small | None
    ) -> None:
        self.side, self._small = side, small
        self._found = found
        self._comparable = side.own.count - 1 <= COMPARED_OPTIONS.value
        self._against, self._losses = against
        self._least, self._most = found.replies[0], -against.replies[0]

    @property
    def exact(self) -> bool:
        return self._least == self._most

    def chosen(self) -> Plan:
        """One that never mixes, if there is one; otherwise the best against a careless player."""
        return self.automatic.plan or self._preferred

    @cached_property
    def automatic(self) -> Automatic:
        if not could_be_pure(self.side, self._least, self._most):
            return Automatic(False)
        prize = self._against_careless + self._in_order / 1000
        search = PureSearch(self.side, self._programme, prize, self._least)
        found = search.on(self._face, AUTOMATIC_STEPS.value)
        if found.exists is None and all(weight in (ZERO, ONE) for weight in self._preferred):
            found = Automatic(True, self._preferred)
        if found.plan is None or is_level(self.side, found.plan):
            return found
        # A plan against which the other's choice makes no difference is the dullest: report that.
        level = replace(search, level=True).on(self._face, AUTOMATIC_STEPS.value // 4)
        return level if level.exists else found

    def unused(self) -> list[bool]:
        """The sequences that no best plan uses; past the budget, those that are plainly worse."""
        return [not (ever or now) for ever, now in zip(self._used(), self.chosen(), strict=True)]

    def _used(self) -> list[bool]:
        if self._small:
            return self._small.folding.unfold(self._small.plans._used())
        used = self._face.usable
        if self._comparable:
            with suppress(UnsolvedError):
                used = self._programme.ever_used(self._face)
        return list(used)

    @cached_property
    def _preferred(self) -> Plan:
        """Ties are broken here, so that the answer does not hang on the path that HiGHS took."""
        if self._small:
            return self._small.folding.unfold(self._small.plans._preferred)
        if not self._comparable:
            return self._found.plan
        with suppress(UnsolvedError):
            face = self._programme.best(self._against_careless, self._face).face
            weights = self._programme.best(self._in_order, face).plan
            plan = rounded(self.side, weights.tolist())
            plan = sharpened(self.side, plan) if self.exact else plan
            if self.side.guarantee(plan) >= 2 * self._least - self._most:
                return plan
        return self._found.plan

    @cached_property
    def _against_careless(self) -> Floats:
        """What each sequence gains from another player who picks at random."""
        careless = np.ones(self.side.other.count)
        for parent, options in self.side.other.forks():
            careless[options.start : options.stop] = careless[parent] / len(options)
        gains = self._programme.gains @ careless
        return np.asarray(gains / (np.abs(gains).max() or 1))

    @cached_property
    def _in_order(self) -> Floats:
        """A prize for early options, greatest in early situations. The roots make ties rare."""
        forks = self.side.own.forks()
        prize = [0.0]
        for place, (_, options) in enumerate(forks):
            prize += [
                -sqrt(k / len(options) * (1 - place / len(forks))) for k in range(len(options))
            ]
        return np.array(prize)

    @cached_property
    def _programme(self) -> Programme:
        return Programme(self.side)

    @cached_property
    def _face(self) -> PlanFace:
        leeway = 0 if self.exact else _LEEWAY
        margin = leeway * self.side.scale + self._most - self._least
        usable = np.zeros(self.side.own.count, bool)
        usable[0] = True
        for parent, options in self.side.own.forks():
            if usable[parent]:
                losses = self._losses[options.start : options.stop]
                bearable = min(losses) + margin
                usable[options.start : options.stop] = [loss <= bearable for loss in losses]
        return PlanFace(usable, np.array([weight > leeway for weight in self._against]))


def best_plans(mine: Viewpoint, theirs: Viewpoint) -> tuple[BestPlans, BestPlans]:
    """Solve the game: in floating point, then in fractions where that can be done."""
    foldings = folded(mine) if mine.own.count + theirs.own.count > _FOLDED_FROM else None
    if foldings is None:
        return _best_plans(mine, theirs)
    me, rival = map(Small, _best_plans(foldings[0].side, foldings[1].side), foldings)
    x, y = me.unfolded(rival), rival.unfolded(me)
    return BestPlans(mine, x, y, me), BestPlans(theirs, y, x, rival)


def _best_plans(mine: Viewpoint, theirs: Viewpoint) -> tuple[BestPlans, BestPlans]:
    x, y = _equilibrium(mine, theirs)
    return BestPlans(mine, x, y, None), BestPlans(theirs, y, x, None)


def _equilibrium(mine: Viewpoint, theirs: Viewpoint) -> tuple[TestedPlan, TestedPlan]:
    small = mine.own.count + theirs.own.count <= EXACT_OPTIONS.value
    try:
        optimum = Programme(mine).safest()
    except UnsolvedError as stopped:
        if small:
            return _in_fractions(mine), _in_fractions(theirs)
        raising = front_door().raise_limit(EXACT_OPTIONS.name, mine.own.count + theirs.own.count)
        raise OddsmithError(
            f"The linear programme for this game could not be solved ({stopped}). This happens"
            " when chances or results differ in size by many powers of ten: bring them closer."
            f" Or, to solve it slowly in fractions, {raising}."
        ) from None
    rough = rounded(mine, optimum.plan.tolist()), rounded(theirs, optimum.replies.tolist())
    x, y = _tested(mine, sharpened(mine, rough[0])), _tested(theirs, sharpened(theirs, rough[1]))
    if x.replies[0] == -y.replies[0]:
        return x, y
    if small:
        return _in_fractions(mine), _in_fractions(theirs)
    return _tested(mine, rough[0]), _tested(theirs, rough[1])


def _in_fractions(side: Viewpoint) -> TestedPlan:
    return _tested(side, exact_plan(side))


def _tested(side: Viewpoint, plan: Plan) -> TestedPlan:
    return TestedPlan(plan, side.replies(plan))
