"""A policy on trial: what it is worth, what it loses against the best, and against each reply."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.games.distribution import Distribution
from oddsmith.games.figure_solution import FigureSolution
from oddsmith.games.hidden.decisions import Strategies
from oddsmith.games.listings import Listing
from oddsmith.games.policies.arena import Arena
from oddsmith.games.policies.built_in import BEST, GivenPolicy, Preferences
from oddsmith.games.policies.meetings import Meeting, MeetingScore
from oddsmith.games.policies.seats import Seats
from oddsmith.games.rivals import rivals_as_one
from oddsmith.games.scoring import ScoringError
from oddsmith.games.view import View
from oddsmith.games.worths import Values
from oddsmith.limits import REPLY_PATHS
from oddsmith.report.result import Result
from oddsmith.rules.states import Call

_MOST_REPLIES = 16


@dataclass(frozen=True)
class Reply:
    """What the policy is worth against one way for the rival to play."""

    name: str
    value: Fraction | float
    error: float


@dataclass(frozen=True)
class PolicyTrial(Result):
    """`best` is the value of best play against the same rival, and `loss` is the shortfall."""

    name: str
    policy_name: str
    rival_name: str | None
    value: Fraction | float
    error: float
    tail: float
    best: Fraction | float
    loss: Fraction | float
    replies: tuple[Reply, ...]
    best_reply: Strategies
    percentiles: dict[str, Any]
    is_chance: bool = field(repr=False)
    listed: Distribution | None = field(repr=False)
    worked: Values | None = field(repr=False)  # kept only if the working was asked for
    view: View = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)

    @property
    def distribution(self) -> Die | None:
        """The result with this policy. None if there are too many results to list."""
        return self.listed.die if self.listed else None

    @property
    def distribution_tail(self) -> float | None:
        return float(self.listed.die.tail) if self.listed else None


def trial(call: Call, seats: Seats, name: str, view: View) -> PolicyTrial | FigureSolution:
    arena = Arena(call, name, view)
    meeting = arena.meet(seats)
    met, notes = meeting.score, seats.reviewed()
    if meeting.figures:
        return _beside_best_play(arena, meeting.figures, seats, notes)
    details = _details(meeting, view)
    del meeting  # so that the solved game is let go before the next is built
    is_free = seats.mine is BEST
    ideal = met if is_free or view.is_brief else arena.meet(Seats(rival=seats.theirs)).score
    replies = []
    if met.contested and seats.theirs is BEST and not is_free and not view.is_brief:
        replies = [Reply("best reply", met.value, met.error)]
        replies += _replies(arena, seats.mine, met, notes)
    error = met.error + ideal.error
    loss = met.value - ideal.value if view.minimize else ideal.value - met.value
    return PolicyTrial(
        name=name,
        policy_name=seats.mine.name,
        rival_name=seats.theirs.name if met.contested else None,
        value=met.value,
        error=met.error,
        tail=met.tail,
        best=ideal.value,
        loss=0.0 if error and loss <= error else loss,
        replies=tuple(replies),
        view=view,
        notes=tuple(notes),
        **details,
    )


def _details(meeting: Meeting, view: View) -> dict[str, Any]:
    """All that is wanted of the solved game beyond its value."""
    values = meeting.values
    if values is None:
        assert meeting.distribution and meeting.reply
        listed = meeting.distribution()
        return {
            "best_reply": meeting.reply(),
            "percentiles": listed.percentiles(view.percentiles),
            "is_chance": listed.is_yes_or_no,
            "listed": listed,
            "worked": None,
        }
    listing = Listing(values, view.percentiles, view.exact)
    is_wanted = bool(view.percentiles) or not view.is_brief
    return {
        "best_reply": Strategies(),
        "percentiles": listing.percentiles if is_wanted else {},
        "is_chance": values.is_chance,
        "listed": listing.listed if is_wanted else None,
        "worked": values if view.explain else None,
        "doubts": (*rivals_as_one(values.graph), *listing.doubts()),
    }


def _beside_best_play(
    arena: Arena, found: FigureSolution, seats: Seats, notes: list[str]
) -> FigureSolution:
    if not seats.given:
        return found
    best = None
    if not found.view.is_brief and (found.players or found.goal is not None):
        try:
            ideal = arena.meet(Seats(rival=BEST if found.players else seats.theirs)).figures
            best = ideal.figures if ideal else None
        except OddsmithError as error:
            # A free player with no figure has been solved as if they did not care.
            if isinstance(error, ScoringError) and found.joint.regrets:
                raise
            notes.append("There are no figures for best play. To see why, solve with no policy.")
    return replace(found, policy_name=seats.name, best_figures=best, notes=tuple(notes))


def _replies(
    arena: Arena, policy: GivenPolicy, met: MeetingScore, notes: list[str]
) -> Iterator[Reply]:
    """The policy against plain ways of playing, for as many as the budget allows."""
    if arena.secret:
        steady = arena.secret.meet_equilibrium(policy).score
        yield Reply("equilibrium strategy", steady.value, steady.error)
    rivals = [Preferences([], otherwise_random=True), *[policy] * met.swaps]
    rivals += [Preferences([option]) for option in met.rival_options]
    affordable = min(_MOST_REPLIES, REPLY_PATHS.value // max(1, met.paths))
    if len(rivals) > affordable:
        notes.append(
            f"Not every reply was tried, to save time. Name any one with {Option('rival')}."
        )
    for rival in rivals[:affordable]:
        try:
            other = arena.meet(Seats(policy, rival)).score
        except OddsmithError:
            notes.append(
                f"There is no figure against {rival.name}. To see why, use {Option('rival')}."
            )
        else:
            yield Reply(
                "the same policy" if rival is policy else rival.name, other.value, other.error
            )
