"""Plays of a rule with real dice. Calls to states are followed in a loop, so none is too deep."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

from oddsmith.dice.distribution.sampling import Sampler
from oddsmith.dice.outcomes import as_outcome, unhashable
from oddsmith.errors import OddsmithError, quoted
from oddsmith.games.explore.endings import ending, hashable, is_amount
from oddsmith.games.hidden.knowledge import ACROSS_STATES, knows
from oddsmith.games.policies.built_in import Mix, Moment
from oddsmith.games.policies.meetings import Players, Spot
from oddsmith.limits import SAMPLED_STEPS
from oddsmith.report.progress import progress
from oddsmith.rules.forks import RIVAL, Fork
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Replay, replaying
from oddsmith.rules.states import Call, Placeholder

_FADED = 1e-15  # once the rest of a game is scaled by less than this, it is left unplayed
_ONE_PLAY = 200  # a single play may take one part in this many of the budget


class NeedsSolving(BaseException):
    """A choice was left to best play. Like the next, this must pass through the rule unblamed."""


class _Refusal(BaseException):
    """Carries the error of a policy."""


class Sampling:
    """A seeded run of plays. `best` makes the choices that the policies leave open."""

    def __init__(self, players: Players, seed: int, best: Callable[[Spot], Mix] | None) -> None:
        self._players, self._best = players, best
        self._blind = all(policy.blind for policy in players.values())
        self._random = Random(seed)
        self._steps = 0
        self._swapped = self._lucky = self._secret = False
        self._path: list[int] = []
        self.contested = False

    def results(self, call: Call, plays: int) -> Counter[Any]:
        SAMPLED_STEPS.check(plays, "This simulation", "Ask for fewer plays.")
        counts: Counter[Any] = Counter()
        try:
            with replaying() as replay, progress("Playing", plays) as reached:
                for played in range(1, plays + 1):
                    counts[self._play(call, replay)] += 1
                    if played % 100 == 0:
                        # A run that cannot finish is refused as soon as that is plain.
                        expected = self._steps * plays / played
                        SAMPLED_STEPS.check(expected, "This simulation", "Ask for fewer plays.")
                    reached(played)
        except _Refusal as refusal:
            raise refusal.args[0] from None
        return counts

    def _play(self, call: Call, replay: Replay) -> Any:
        """The result of one play is `total + scale * (the result of the current call)`."""
        total: Any = 0
        scale: Any = 1
        idle: list[tuple[Call, Any]] = []
        for step in range(1, SAMPLED_STEPS.value // _ONE_PLAY + 2):
            self._call, self._swapped, self._path = call, scale < 0, []
            self._lucky = self._secret = False
            result = replay.play(call.rule, call.values, self._drive)
            self._steps += 1
            # A state's arguments may hold secrets, and a function would be shown them.
            if self._secret and not self._blind and (step > 1 or type(result) is Placeholder):
                raise mistake(ACROSS_STATES, call, replay.events)
            if type(result) is not Placeholder:
                try:
                    return _final(result, total, scale)
                except OddsmithError as error:
                    raise mistake(str(error), call, replay.events) from None
            total, scale = total + scale * result.shift, scale * result.scale
            if type(scale) is Fraction and scale.denominator > 2**64:
                total, scale = float(total), float(scale)
            call = result.call
            if self._lucky or result.shift:
                idle.clear()
            if abs(scale) < _FADED or _going_round(idle, (call, scale)):
                return as_outcome(total)
        advice = "It may never end: check that the rule and the policies have a way to finish."
        late = SAMPLED_STEPS.spent(f"Playing {_ONE_PLAY} games as long as this one", advice)
        raise mistake(str(late), call, replay.events, kind=type(late))

    def _drive(self, fork: Fork, replay: Replay) -> int:
        self._secret |= bool(fork.hidden_from)
        if fork.by is None or len(fork.options) == 1:
            self._path.append(self._pick(fork.weights or (1,)))
            return self._path[-1]
        chooser = fork.by.other if self._swapped else fork.by
        self.contested |= chooser is RIVAL
        events = replay.events
        seen = [event for event in events if knows(fork.by, event.fork)]
        try:
            mix = self._players[chooser].mix(Moment(self._call, fork, seen))
        except OddsmithError as error:
            raise _Refusal(error) from None
        if mix is not None:
            place = self._pick(mix.weights)
            self._path += [place] * (len(mix.branches) > 1)
            return mix.branches[place]
        if self._best is None:
            raise NeedsSolving
        mix = self._best(Spot(self._call, self._swapped, tuple(self._path), events, fork))
        self._path.append(mix.branches[self._pick(mix.weights)])
        return self._path[-1]

    def _pick(self, weights: tuple[int, ...]) -> int:
        if len(weights) == 1:
            return 0
        self._lucky = True
        place: int = _sampler(weights).pick(self._random)
        return place


def _going_round(idle: list[tuple[Call, Any]], now: tuple[Call, Any]) -> bool:
    """Whether play with no luck and no gain has come back on itself, which is worth nothing more.

    Only the place at the latest power of two is compared: Brent's way to find a cycle.
    """
    if idle and idle[(1 << len(idle).bit_length() - 1) - 1] == now:
        return True
    idle.append(now)
    return False


def _final(result: Any, total: Any, scale: Any) -> Any:
    outcome = result if type(result) is int else ending(result).result
    if not hashable(outcome):
        raise unhashable(outcome)
    if (total, scale) == (0, 1):
        return outcome
    if not is_amount(outcome):
        raise OddsmithError(f"{quoted(result)} is not a number, so nothing can be added to it.")
    return as_outcome(total + scale * outcome)


@lru_cache(maxsize=4096)
def _sampler(weights: tuple[int, ...]) -> Sampler:
    return Sampler(dict(enumerate(weights)))
