"""One randomizer under study: each figure of its forecast, worked out when it is first wanted."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from math import isclose
from typing import TypeVar

from oddsmith.advice import front_door
from oddsmith.forecast.chain.counts import Chance, CountDistribution, distribution_of
from oddsmith.forecast.chain.explore import chain_of
from oddsmith.forecast.chain.long_run import SteadyState, long_run
from oddsmith.forecast.chain.run_embedding import Pairs
from oddsmith.forecast.chain.runs import ERROR, Runs
from oddsmith.forecast.chain.waits import tries_for, wait_between_hits
from oddsmith.forecast.chain.work import Work, optional, required
from oddsmith.forecast.players import MOST_RUNS, players_meeting, runs_in_all
from oddsmith.forecast.question import StreakQuestion
from oddsmith.forecast.results import Forecast, Lucky
from oddsmith.limits import FORECAST_WORK
from oddsmith.randomizers import Randomizer
from oddsmith.randomizers.forms import Hit, machine_of
from oddsmith.report.words import count_of, listing

T = TypeVar("T")


_SMALLER = "Ask about a shorter run or fewer draws, or give the randomizer fewer states."


class Subject:
    def __init__(
        self, randomizer: Randomizer, question: StreakQuestion, hit: Hit = None, name: str = ""
    ) -> None:
        self.randomizer, self.question = randomizer, question
        self.name = name or randomizer.name
        self.machine = machine_of(randomizer, hit)
        self.chain = chain_of(self.machine, self.name)
        self.runs = Runs(self.chain, question.draws, question.exact)

    @cached_property
    def settled(self) -> SteadyState:
        return long_run(self.chain, self.question.exact)

    @cached_property
    def p_run(self) -> Chance:
        return self._required(lambda work: self.runs.chance(self.question.run, work))

    @property
    def rate(self) -> Chance:
        """A rate that differs from the one shown only by rounding is the one shown."""
        rate, shown = self.settled.rate, self.machine.shown
        rounded = shown is not None and isinstance(rate, float)
        return float(shown or 0) if rounded and isclose(rate, shown or 0, rel_tol=1e-12) else rate

    def summary(self) -> Forecast:
        """The figures that every forecast has."""
        question, p_run = self.question, self.p_run
        expected = self._required(lambda work: self.runs.expected(question.run, work))
        figures = (self.rate, p_run, expected, self.settled.predictability)
        return Forecast(
            name=self.name,
            run=question.run,
            draws=question.draws,
            players=question.players,
            rate=self.rate,
            shown_rate=self.machine.shown,
            longest=self.chain.longest,
            p_run=p_run,
            expected_runs=expected,
            population_runs=question.players * expected,
            players_affected=question.players * p_run,
            predictability=self.settled.predictability,
            surprise=self.settled.surprise,
            state_bits=self.randomizer.state_bits,
            error=0.0 if all(isinstance(figure, Fraction) for figure in figures) else ERROR,
            affected=players_meeting(p_run, question.players) if question.players > 1 else None,
            _question=question,
            _description=self.randomizer.description,
        )

    def in_full(self, hits: int, shortcut: bool) -> Forecast:
        """With the distributions too. One that is not the point of the question may be left out."""
        summary, exact = self.summary(), self.question.exact
        left_out: list[str] = []

        def extra(what: str, job: Callable[[Work], T]) -> T | None:
            if (answer := optional(job)) is None:
                left_out.append(what)
            return answer

        tries = partial(tries_for, self.chain, self.settled, hits, exact)
        wait = partial(wait_between_hits, self.chain, self.settled, exact)
        in_all = partial(self._runs_in_all, summary.population_runs)
        counted = summary.players > 1 and summary.population_runs <= MOST_RUNS
        counting = f"Counting the tries for {count_of(hits, 'hit')} with {self.name}"
        return replace(
            summary,
            shortcut_runs=self._required(self._shortcut) if shortcut else None,
            hits=hits,
            tries=required(tries, counting, "Ask about fewer hits.")
            if hits > 1
            else extra("the tries for the first hit", tries),
            wait=extra("the wait between hits", wait) if self.settled.rate else None,
            lucky=extra("lucky runs", self._lucky),
            longest_run=extra("the distribution of the longest run", self.runs.longest),
            population=extra("the distribution of the runs in all", in_all) if counted else None,
            _notes=(self._left_out(left_out),) if left_out else (),
        )

    def _lucky(self, work: Work) -> Lucky:
        question, chain = self.question, self.chain.mirrored()
        runs = Runs(chain, question.draws, question.exact)
        expected = runs.expected(question.run, work)
        return Lucky(chain.longest, expected and runs.chance(question.run, work), expected)

    def _runs_in_all(self, mean: Chance, work: Work) -> CountDistribution:
        if not mean:
            return distribution_of(lambda count: float(not count), 0, 1, mean)
        pairs = Pairs(self.chain, self.question.run, work, counting=True)
        return runs_in_all(pairs, self.question, mean, work)

    def _shortcut(self, work: Work) -> Chance:
        """Separate blocks, each of one deck or else of one run's length, that each start afresh."""
        question = self.question
        block = self.machine.block or question.run
        in_one = Runs(self.chain, block, question.exact).chance(question.run, work)
        return Fraction(question.draws, block) * in_one

    def _required(self, job: Callable[[Work], T]) -> T:
        return required(job, f"Forecasting runs for {self.name}", _SMALLER)

    def _left_out(self, figures: list[str]) -> str:
        return (
            f"To save time, the forecast for {self.name} leaves out {listing(figures)}. To spend"
            f" longer, {front_door().raise_limit(FORECAST_WORK.name, 10 * FORECAST_WORK.value)}."
        )
