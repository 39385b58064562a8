"""A policy on trial: what it is worth, what it loses against the best, and against each reply."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.games.distribution import Distribution
from oddsmith.games.hidden.decisions import Strategies
from oddsmith.games.policies.arena import Arena
from oddsmith.games.policies.built_in import BEST, Policy, Preferences
from oddsmith.games.policies.meetings import Players, Score, reviewed
from oddsmith.limits import REPLY_PATHS
from oddsmith.report.model import Report
from oddsmith.report.result import Result
from oddsmith.rules.forks import ME, RIVAL
from oddsmith.rules.states import Call

_MOST_REPLIES = 16


@dataclass(frozen=True)
class Reply:
    """What the policy is worth against one way for the rival to play."""

    name: str
    value: Fraction | float
    error: float


@dataclass(frozen=True)
class Trial(Result):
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
    _spread: Distribution | None = field(repr=False)
    _notes: tuple[str, ...] = field(repr=False)

    @property
    def distribution(self) -> Die | None:
        """The result with this policy. None if there are too many results to list."""
        return self._spread.die if self._spread else None

    def _report(self) -> Report:
        from oddsmith.games.report.policies import trial_report

        return trial_report(self, self._spread, self._notes)


def trial(call: Call, players: Players, *, name: str, minimize: bool) -> Trial:
    arena = Arena(call, minimize)
    met, notes, spread, best_reply = _examined(arena, players)
    ideal = met if players[ME] is BEST else arena.meet({ME: BEST, RIVAL: players[RIVAL]}).score
    replies = []
    if met.contested and players[RIVAL] is BEST and players[ME] is not BEST:
        replies = [
            Reply("best reply", met.value, met.error),
            *_replies(arena, players[ME], met, notes),
        ]
    error = met.error + ideal.error
    loss = met.value - ideal.value if minimize else ideal.value - met.value
    return Trial(
        name=name,
        policy_name=players[ME].name,
        rival_name=players[RIVAL].name if met.contested else None,
        value=met.value,
        error=met.error,
        tail=met.tail,
        best=ideal.value,
        loss=0.0 if error and loss <= error else loss,
        replies=tuple(replies),
        best_reply=best_reply,
        _spread=spread,
        _notes=tuple(notes),
    )


def _examined(
    arena: Arena, players: Players
) -> tuple[Score, list[str], Distribution | None, Strategies]:
    """All that is wanted of the solved game, so that it is let go before the next is built."""
    meeting = arena.meet(players)
    notes = reviewed(players, meeting.score.contested)
    return meeting.score, notes, meeting.distribution(), meeting.reply()


def _replies(arena: Arena, policy: Policy, met: Score, notes: list[str]) -> Iterator[Reply]:
    """The policy against plain ways of playing, for as many as the budget allows."""
    if arena.secret:
        steady = arena.secret.meet_equilibrium(policy).score
        yield Reply("equilibrium strategy", steady.value, steady.error)
    rivals = [Preferences([], otherwise_random=True), *[policy] * met.swaps]
    rivals += [Preferences([option]) for option in met.rival_options]
    affordable = min(_MOST_REPLIES, REPLY_PATHS.value // max(1, met.paths))
    if len(rivals) > affordable:
        notes.append("Not every reply was tried, to save time. Name any one with --rival.")
    for rival in rivals[:affordable]:
        try:
            other = arena.meet({ME: policy, RIVAL: rival}).score
        except OddsmithError:
            notes.append(
                f"There is no figure against {rival.name}. To see why, name it with --rival."
            )
        else:
            yield Reply(
                "the same policy" if rival is policy else rival.name, other.value, other.error
            )
