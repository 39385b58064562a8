"""One race worked out in the best way that its size allows."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsmith.abilities.model.seat import Seat
from oddsmith.abilities.solve.choosing import WinJudge
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.estimates import Estimates
from oddsmith.abilities.solve.forward import followed
from oddsmith.abilities.solve.independent import independent_race
from oddsmith.abilities.solve.outcome import Story, WinChances
from oddsmith.abilities.solve.practice import practise
from oddsmith.abilities.solve.sampling import RaceBatch, RaceSampler, batches_of, sampled, story_of
from oddsmith.abilities.solve.table import WinTable
from oddsmith.errors import LimitError
from oddsmith.limits import CROWD_STEPS, RACE_CHANCES, RACE_STEPS
from oddsmith.parallel import Crew

USUAL_RACES = 40_000  # each chance is then within half a point

_TRIAL_RACES = 64
_HEAVY_RACE = 1500  # estimates; unless asked, a quarter as many such races are sampled
_STEPS_A_SPACE, _STEPS_AN_ESTIMATE = 5, 20
_MOST_FOLLOWED = 600_000  # positions of three or more teams; past it, the length is sampled


@dataclass(frozen=True)
class SamplePlan:
    """With no number of `races`, only a race that is too large to solve is sampled."""

    races: int | None = None
    seed: int = 0
    evenly: bool = False  # whether every seating matters as much as the one named


class RaceRun:
    """`too_large` names any limit that made it be sampled unasked, and `steps` is its cost."""

    def __init__(self, contest: Contest, sampling: SamplePlan, crew: Crew | None = None) -> None:
        self.contest, self.sampling = contest, sampling
        self.table: WinTable | None = None
        self.too_large, self.steps = "", 0
        self._story: Story | None = None
        self._weighed = 0.0  # estimates made in one race
        contest.check_finish()
        solved = None if sampling.races else self._solved()
        self.chances: WinChances = solved or self._sampled(crew or Crew(1, None))

    @cached_property
    def judge(self) -> WinJudge:
        """What choices go by: the solved chances, or else estimates."""
        if self.table:
            return self.table
        contest, estimates = self.contest, Estimates(self.contest)
        # A few races show whether anybody chooses, and meet any mistake here and not on a worker.
        trial = story_of(
            [RaceSampler(contest, estimates)(RaceBatch(0, 0, 0, _TRIAL_RACES))], contest.size
        )
        self._weighed = estimates.weighed * contest.size / _TRIAL_RACES
        if estimates.weighed and contest.size > 2:
            practise(contest, estimates, trial.rounds * contest.size)
        return estimates

    @property
    def seats(self) -> list[Seat]:
        """With at least their first turns known."""
        start = [np.array([lane.start]) for lane in self.contest.lanes]
        for seat in self.contest.seats:
            if len(seat.turns) == 1:
                seat.sort(start)
        return self.contest.seats

    @cached_property
    def story(self) -> Story:
        if self._story:
            return self._story
        assert self.table
        if self.contest.size == 2 or self.table.size <= _MOST_FOLLOWED:
            with suppress(LimitError):
                return followed(self.table)
        sampler, jobs = (
            RaceSampler(self.contest, self.table),
            batches_of(USUAL_RACES, self.sampling.seed),
        )
        return story_of(list(map(sampler, jobs)), self.contest.size)

    def _sampled(self, crew: Crew) -> WinChances:
        contest, sampling, judge = self.contest, self.sampling, self.judge
        usual = USUAL_RACES // 4 if self._weighed > _HEAVY_RACE else USUAL_RACES
        if sampling.evenly and contest.size > 2:  # only the average of the seatings is used
            usual //= contest.size
        races = sampling.races or usual
        chances, self._story = sampled(contest, judge, races, sampling.seed, crew, sampling.evenly)
        moving = contest.size * contest.track.length * _STEPS_A_SPACE
        self.steps = int(races * (moving + self._weighed * _STEPS_AN_ESTIMATE))
        return chances

    def _solved(self) -> WinChances | None:
        contest = self.contest
        if contest.is_independent:
            paces = [contest.pace(seat) for seat in range(contest.size)]
            chances, self._story = independent_race(paces)
            return chances
        try:
            table = WinTable(contest)
            if contest.size > 2:
                CROWD_STEPS.check(table.likely_steps, contest.job)
            table.solve()
        except LimitError as error:
            if error.limit not in (RACE_CHANCES.name, CROWD_STEPS.name, RACE_STEPS.name):
                raise
            self.too_large = error.limit
            return None
        self.table, self.steps = table, table.likely_steps
        return table.chances()
