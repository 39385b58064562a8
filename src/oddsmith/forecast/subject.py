"""One randomizer under study: each figure of its forecast, worked out when it is first wanted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from math import isclose
from typing import Any, TypeVar

from oddsmith.advice import front_door
from oddsmith.forecast.chain.counts import Chance, CountDistribution, distribution_of
from oddsmith.forecast.chain.explore import chain_of
from oddsmith.forecast.chain.long_run import SteadyState, long_run
from oddsmith.forecast.chain.lumping import lumped
from oddsmith.forecast.chain.run_embedding import Pairs
from oddsmith.forecast.chain.runs import ERROR, Runs
from oddsmith.forecast.chain.waits import TriesTail, tries_for, wait_between_hits
from oddsmith.forecast.chain.work import Work, optional, required
from oddsmith.forecast.changing_odds import AtInput, MixedDeck, MixedOdds, card_chances
from oddsmith.forecast.damage import card_total, damage_total
from oddsmith.forecast.input_mix import InputMix
from oddsmith.forecast.players import MOST_RUNS, players_meeting, runs_in_all
from oddsmith.forecast.question import StreakQuestion
from oddsmith.forecast.results import Forecast, InputRate, Lucky, TryCost
from oddsmith.limits import FORECAST_WORK
from oddsmith.randomizers import Randomizer
from oddsmith.randomizers.families.numbered import is_numbered, top_card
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
        self.odds: MixedOdds | MixedDeck | None = None
        if mix := question.mix:
            at_random = is_numbered(randomizer) and not mix.in_turn
            self.odds = MixedDeck(randomizer, mix) if at_random else MixedOdds(randomizer, hit, mix)
        self.machine = self.odds.machine if self.odds else machine_of(randomizer, hit)
        self.chain = chain_of(self.machine, self.name)
        if not (randomizer._built_in or self.odds):  # the built-in families merge their own
            self.chain = lumped(self.chain)
        self.runs = Runs(self.chain, question.draws, question.exact, question.percentiles)

    @cached_property
    def settled(self) -> SteadyState:
        return long_run(self.chain, self.question.exact)

    @cached_property
    def p_run(self) -> Chance:
        return self._required(lambda work: self.runs.chance(self.question.run, work))

    @cached_property
    def at_inputs(self) -> list[AtInput]:
        if self.odds is None:
            return []
        shares = {self.chain.states[at]: share for at, share in self.settled.shares.items()}
        return self.odds.at_inputs(shares)

    @property
    def shown(self) -> Chance | None:
        mix = self.question.mix
        return self.machine.shown if mix is None else mix.mean(mix.shown) if mix.shown else None

    @property
    def rate(self) -> Chance:
        """A rate that differs from the one shown only by rounding is the one shown."""
        rate, shown = self.settled.rate, self.shown
        rounded = shown is not None and isinstance(rate, float)
        return float(shown or 0) if rounded and isclose(rate, shown or 0, rel_tol=1e-12) else rate

    def summary(self) -> Forecast:
        """What was asked for, without the distributions that go with it."""
        question, mix = self.question, self.question.mix
        runs = self._run_figures() if question.run else {}
        forecast = Forecast(
            **runs,
            name=self.name,
            run=question.run or None,
            draws=question.draws,
            players=question.players,
            rate=self.rate,
            shown_rate=self.shown,
            longest=self.chain.longest,
            predictability=mix.mean(at.predictability for at in self.at_inputs)
            if mix
            else self.settled.predictability,
            surprise=mix.mean(at.surprise for at in self.at_inputs)
            if mix
            else self.settled.surprise,
            state_bits=self.randomizer.state_bits,
            error=0.0,
            inputs=self._input_rates(mix) if mix else None,
            question=question,
            description=self.randomizer.description,
            doubts=self.randomizer._doubts,
        )
        if question.about_tries:
            forecast = self._with_tries(forecast)
        if is_numbered(self.randomizer) and not (mix and mix.in_turn):
            forecast = self._with_totals(forecast)
        figures = (forecast.rate, forecast.p_run, forecast.expected_runs, forecast.predictability)
        return replace(forecast, error=ERROR if any(isinstance(f, float) for f in figures) else 0.0)

    def in_full(self) -> Forecast:
        """With the distributions too. One that is not the point of the question may be left out."""
        forecast, question = self.summary(), self.question
        left_out: list[str] = []

        def extra(what: str, job: Callable[[Work], T]) -> T | None:
            if (answer := optional(job)) is None:
                left_out.append(what)
            return answer

        def first_hit(work: Work) -> CountDistribution:
            return self._tries(work).distribution(question.percentiles)

        def wait(work: Work) -> CountDistribution:
            tail = wait_between_hits(self.chain, self.settled, question.exact, work)
            return tail.distribution(question.percentiles)

        forecast = replace(
            forecast,
            hits=question.hits,
            tries=forecast.tries or extra("the tries for the first hit", first_hit),
            wait=extra("the wait between hits", wait) if self.settled.rate else None,
        )
        if (mean := forecast.population_runs) is not None:
            counted = (question.players > 1 or question.shortcut) and mean <= MOST_RUNS
            lucky = extra("lucky runs", self._lucky)
            longest = extra("the distribution of the longest run", self.runs.longest)
            in_all = partial(self._runs_in_all, mean)
            met = extra("the distribution of the runs in all", in_all) if counted else None
            forecast = replace(
                forecast,
                shortcut_runs=self._required(self._shortcut) if question.shortcut else None,
                lucky=lucky,
                longest_run=longest,
                population=met if question.players > 1 else None,
                runs_met=met,
            )
        return replace(forecast, notes=(self._left_out(left_out),) if left_out else ())

    def _run_figures(self) -> dict[str, Any]:
        question, p_run = self.question, self.p_run
        expected = self._required(lambda work: self.runs.expected(question.run, work))
        return {
            "p_run": p_run,
            "expected_runs": expected,
            "population_runs": question.players * expected,
            "players_affected": question.players * p_run,
            "affected": players_meeting(p_run, question) if question.players > 1 else None,
        }

    def _with_tries(self, forecast: Forecast) -> Forecast:
        question = self.question
        counting = f"Counting the tries for {count_of(question.hits, 'hit')} with {self.name}"
        tail = required(self._tries, counting, "Ask about fewer hits.")
        tries = tail.distribution(question.percentiles)
        return replace(
            forecast,
            hits=question.hits,
            tries=tries,
            cost=TryCost.of(tries, question.price.amount) if question.price else None,
            p_in_time=1 - tail.at_least(question.draws + 1),
            unluckiest=tail.unluckiest(question.players) if question.players > 1 else None,
        )

    def _with_totals(self, forecast: Forecast) -> Forecast:
        deck, question = self.randomizer, self.question
        size, top = deck._machine.block or 0, top_card(deck)
        if isinstance(self.odds, MixedDeck):
            chances = self.odds.card_chances
        else:
            chances = card_chances(size, deck._workings.blueprint.usual, [Fraction(1)])
        damage = damage_total(chances, top, question.damage, question.draws)
        return replace(forecast, damage=damage, card_total=card_total(size, top, question.draws))

    def _input_rates(self, mix: InputMix) -> tuple[InputRate, ...]:
        shown: Sequence[Fraction | None] = mix.shown or [None] * len(mix.draws)
        return tuple(
            map(InputRate, mix.draws, mix.shares, shown, (at.rate for at in self.at_inputs))
        )

    def _tries(self, work: Work) -> TriesTail:
        return tries_for(self.chain, self.settled, self.question.hits, self.question.exact, work)

    def _lucky(self, work: Work) -> Lucky:
        question, chain = self.question, self.chain.mirrored()
        runs = Runs(chain, question.draws, question.exact)
        expected = runs.expected(question.run, work)
        return Lucky(chain.longest, expected and runs.chance(question.run, work), expected)

    def _runs_in_all(self, mean: Chance, work: Work) -> CountDistribution:
        if not mean:
            return distribution_of(
                lambda count: float(not count), 0, 1, mean, self.question.percentiles
            )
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
