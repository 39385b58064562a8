"""Plays of a rule with real dice. Calls to states are followed in a loop, so none is too deep."""

from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from oddsmith.advice import Doubt
from oddsmith.dice.distribution.sampling import Sampler
from oddsmith.dice.outcomes import as_outcome, unhashable
from oddsmith.errors import OddsmithError, quoted
from oddsmith.games import scoring
from oddsmith.games.explore.endings import ending, hashable, is_amount
from oddsmith.games.hidden.knowledge import ACROSS_STATES, knows
from oddsmith.games.policies.built_in import Mix, Moment
from oddsmith.games.policies.meetings import Spot, chooser
from oddsmith.games.policies.seats import Seats
from oddsmith.games.view import View
from oddsmith.limits import SAMPLED_STEPS
from oddsmith.report.progress import progress
from oddsmith.rules.forks import Fork, Player
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.players import Figures
from oddsmith.rules.replay import Replay, replaying
from oddsmith.rules.states import Call, Placeholder

_FADED = 1e-15  # once the rest of a game is scaled by less than this, it is left unplayed
_ONE_PLAY = 200  # a single play may take one part in this many of the budget


class NeedsSolving(BaseException):
    """A choice was left to best play. Like the next, this must pass through the rule unblamed."""


class _Refusal(BaseException):
    """Carries the error of a policy."""


class _Ending(NamedTuple):
    """`total + scale * outcome`. What a bare outcome means is known only once all are played."""

    total: Any
    scale: Any
    outcome: Any  # None if the play faded away
    is_truth: bool  # keeps True apart from 1


class Sampling:
    """A seeded run of plays. `best` makes the choices that the policies leave open."""

    def __init__(self, seats: Seats, seed: int, best: Callable[[Spot], Mix] | None) -> None:
        self._seats, self._best = seats, best
        self._blind = all(policy.blind for policy in seats.given)
        self._random = Random(seed)
        self._steps = 0
        self._swapped = self._lucky = self._secret = False
        self._path: list[int] = []
        self.has_figures = False
        self.doubts: tuple[Doubt, ...] = ()
        self.players: dict[Hashable, None] = {}  # those with names of their own

    def results(self, call: Call, plays: int, view: View) -> Counter[Any]:
        SAMPLED_STEPS.check(plays, "This simulation", "Ask for fewer plays.")
        counts: Counter[_Ending] = Counter()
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
        self.has_figures |= scoring.words_are_figures({end.outcome for end in counts}, view)
        results: Counter[Any] = Counter()
        try:
            for end, count in counts.items():
                results[self._in_figures(end) if self.has_figures else _final(end)] += count
        except OddsmithError as error:
            raise mistake(error.problem, call) from None
        self.doubts = scoring.strangers((end.outcome for end in counts), self.players)
        return results

    def _in_figures(self, end: _Ending) -> Figures:
        rest = Figures({}) if end.outcome is None else scoring.figures_of(end.outcome, self.players)
        return end.total + end.scale * rest  # type: ignore[no-any-return]

    def _play(self, call: Call, replay: Replay) -> _Ending:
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
            try:
                if type(result) is not Placeholder:
                    return self._ended(result, total, scale)
                if self.has_figures or type(result.shift) is Figures:
                    self.has_figures = True
                    scoring.gained(result.scale, result.shift)
            except OddsmithError as error:
                raise mistake(error.problem, call, replay.events) from None
            total, scale = total + scale * result.shift, scale * result.scale
            if type(scale) is Fraction and scale.denominator > 2**64:
                total, scale = total if self.has_figures else float(total), float(scale)
            call = result.call
            if self._lucky or result.shift:
                idle.clear()
            if abs(scale) < _FADED or _going_round(idle, (call, scale)):
                return _Ending(total, scale, None, False)
        advice = "It may never end: check that the rule and the policies have a way to finish."
        late = SAMPLED_STEPS.spent(f"Playing {_ONE_PLAY} games as long as this one", advice)
        raise mistake(str(late), call, replay.events, kind=type(late))

    def _ended(self, result: Any, total: Any, scale: Any) -> _Ending:
        outcome = result if type(result) is int else ending(result).result
        if not hashable(outcome):
            raise unhashable(outcome)
        self.has_figures |= type(outcome) is Figures
        return _Ending(total, scale, outcome, type(outcome) is bool)

    def _drive(self, fork: Fork, replay: Replay) -> int:
        self._secret |= bool(fork.hidden_from)
        if fork.by is not None and not isinstance(fork.by, Player):
            self.players[fork.by], self.has_figures = None, True
        if fork.by is None or len(fork.options) == 1:
            self._path.append(self._pick(fork.weights or (1,)))
            return self._path[-1]
        events = replay.events
        seen = [event for event in events if knows(fork.by, event.fork)]
        try:
            mix = self._seats[chooser(fork, self._swapped)].mix(Moment(self._call, fork, seen))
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


def _final(end: _Ending) -> Any:
    total, scale, outcome, _ = end
    if outcome is None:
        return as_outcome(total)
    if (total, scale) == (0, 1):
        return outcome
    if not is_amount(outcome):
        raise OddsmithError(f"{quoted(outcome)} is not a number, so nothing can be added to it.")
    return as_outcome(total + scale * outcome)


@lru_cache(maxsize=4096)
def _sampler(weights: tuple[int, ...]) -> Sampler:
    return Sampler(dict(enumerate(weights)))
