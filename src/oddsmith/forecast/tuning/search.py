"""The search behind `tune`: in each family, the loosest setting that still meets the goal."""

from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import ceil, inf

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.results import HONEST, Forecast
from oddsmith.forecast.subject import Subject
from oddsmith.forecast.tuning.candidates import (
    Candidates,
    changing_families,
    families,
    tightest_cap,
)
from oddsmith.forecast.tuning.goal import Goal
from oddsmith.randomizers.definition import rate_text
from oddsmith.report.figures import percent
from oddsmith.report.progress import progress
from oddsmith.report.words import count_of

# A cap of this many average waits is reached once in 10^17 of them, and a looser one is no better.
_WAITS_IN_LOOSEST_CAP = 40
_CAPS_KEPT_AS_ASKED = 1000
_TIED_PLACES = 9


def ranked(goal: Goal) -> tuple[tuple[Forecast, ...], tuple[str, ...]]:
    """The best of each family, least guessable first, and notes on any that were passed over."""
    _check_possible(goal)
    search = _FamilySearch(goal)
    mix = goal.question.mix
    every = list(
        changing_families(mix, goal.rate) if mix else families(goal.rate, _loosest_cap(goal))
    )
    found = []
    with progress("Searching the families", len(every)) as reached:
        for done, family in enumerate(every, 1):
            found += search.best_of(family)
            reached(done)
    if not found:
        raise search.failure()
    found.sort(key=_rank)
    return tuple(found), (
        *search.dishonest,
        *(f"One family was passed over. {error}" for error in search.refusals),
    )


def _rank(forecast: Forecast) -> tuple[float, float]:
    """In a full tie the families keep their order, which has the plainest names first."""
    guessable, surprise = float(forecast.predictability), forecast.surprise
    return round(guessable, _TIED_PLACES), -round(surprise, _TIED_PLACES)


def _check_possible(goal: Goal) -> None:
    if not goal.rate:
        raise OddsmithError("At a rate of 0% every draw misses. Give a rate above 0%.")
    if goal.longest is not None and goal.longest < tightest_cap(goal.rate):
        raise OddsmithError(
            f"No randomizer can hit only {rate_text(goal.rate)} of the time with at most"
            f" {count_of(goal.longest, 'miss', 'misses')} in a row. {_ways_out(goal, goal.longest)}"
            f" allow {Option('longest', tightest_cap(goal.rate))} or more.",
            option="longest",
        )


def _ways_out(goal: Goal, cap: int) -> str:
    least = Fraction(1, cap + 1)
    about = "" if rate_text(least).endswith("%") else f" (about {percent(least)})"
    return (
        f"Raise the rate to {rate_text(least)}{about} or more, or keep {rate_text(goal.rate)} and"
    )


def _loosest_cap(goal: Goal) -> int:
    as_dice = ceil(_WAITS_IN_LOOSEST_CAP / goal.rate)
    if goal.longest is None:
        return min(as_dice, 2 * goal.question.run + tightest_cap(goal.rate))
    return min(goal.longest, max(as_dice, _CAPS_KEPT_AS_ASKED))


class _FamilySearch:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.refusals: list[OddsmithError] = []
        self.dishonest: dict[str, None] = {}  # a sentence about each
        self.tightest: list[tuple[float, str]] = []  # the longest run of each that is honest
        self.tried: list[tuple[float, float, str]] = []  # chance of a run, longest run, name

    def best_of(self, family: Candidates) -> list[Forecast]:
        """One forecast, or none if the family cannot meet the goal or cannot be forecast."""
        screening = replace(self.goal.question, exact=False)
        subject = cache(lambda setting: Subject(family.make(setting), screening))

        def fails(setting: int) -> bool:
            return not self._qualifies(subject(setting))

        settings = family.settings
        try:
            if not settings:
                return []
            passing = (
                bisect_left(settings, True, key=fails) if fails(settings[-1]) else len(settings)
            )
            if not passing:
                return []
            best = subject(settings[passing - 1])
            if self.goal.question.exact:
                best = Subject(best.randomizer, self.goal.question)
            return [replace(best.summary(), shown_rate=self.goal.rate)]
        except OddsmithError as error:
            self.refusals.append(error)
            return []

    def _qualifies(self, subject: Subject) -> bool:
        goal, longest = self.goal, subject.chain.longest
        if not self._is_honest(subject):
            return False
        self.tightest.append((inf if longest is None else longest, subject.name))
        if goal.longest is not None and (longest is None or longest > goal.longest):
            return False
        if goal.share is None:
            return True
        self.tried.append((round(float(subject.p_run), _TIED_PLACES), longest or inf, subject.name))
        # A chance that is too small for a float is still not nothing.
        return subject.p_run <= goal.share if goal.share else subject.runs.most < goal.question.run

    def _is_honest(self, subject: Subject) -> bool:
        if (mix := self.goal.question.mix) is None:
            return True
        pairs = zip(mix.shown or (), (float(at.rate) for at in subject.at_inputs), strict=True)
        shown, rate = max(pairs, key=lambda pair: abs(pair[0] - pair[1]))
        if abs(shown - rate) > HONEST:
            words = (
                f"where it shows {percent(shown, 2)}, it would hit {percent(rate, 2)} of the time"
            )
            self.dishonest[f"{subject.name} was passed over: {words}."] = None
        return abs(shown - rate) <= HONEST

    def failure(self) -> OddsmithError:
        goal, question = self.goal, self.goal.question
        if question.mix and self.tightest:
            longest, name = min(self.tightest)
            most = (
                "" if longest == inf else f" The tightest, {name}, can miss {longest:,} in a row."
            )
            return OddsmithError(f"Nothing was found that {goal}.{most} Allow longer runs.")
        if not self.tried or question.run > tightest_cap(goal.rate):
            return self.refusals[0]  # the goal could be met, but only past a limit
        chance, _, name = min(self.tried)
        return OddsmithError(
            f"Nothing was found that {goal}. The nearest, {name}, deals one to"
            f" {percent(chance)} of players. {_ways_out(goal, question.run - 1)} count"
            f" only runs of {tightest_cap(goal.rate) + 1:,} or more, which can be ruled out."
        )
