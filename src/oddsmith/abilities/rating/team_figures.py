"""The figures of one team."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

import numpy as np

from oddsmith.abilities.cast.loading import Team
from oddsmith.abilities.model.setup import RaceGame
from oddsmith.abilities.model.track import Course
from oddsmith.abilities.model.turn import Landing
from oddsmith.abilities.racing.choices import choices_made
from oddsmith.abilities.rating.by_wins import FLAT, FlatBonuses, raced, share, with_flat_bonus
from oddsmith.abilities.rating.policy_words import policy_words, turn_explained
from oddsmith.abilities.rating.worth import Amount, BalanceTerms, Target, TokenTurn, Worth
from oddsmith.abilities.solve.running import RaceRun
from oddsmith.abilities.solve.solo import Pace, course_of, fastest
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError

_GRAIN = 10**15  # a float chance becomes a die's whole weight out of this
_MOST_COMPARED = 1_000  # moves; a wider turn is not tested for being dominated


class TeamQuestion(NamedTuple):
    """`settings` are what a sweep changes. `wins` asks for them even of a team that needs none."""

    team: Team
    in_words: bool = False
    settings: tuple[tuple[str, object], ...] = ()
    wins: bool = False
    explain: bool = False
    target: Target | None = None


@dataclass(frozen=True)
class Assessor:
    """Answers a question, here or on a worker. A refusal is an answer too, and stops no other."""

    game: RaceGame
    terms: BalanceTerms
    exact: bool = False

    def __reduce__(self) -> tuple[object, ...]:
        return Assessor, (self.game, self.terms, self.exact)

    def __call__(self, question: TeamQuestion) -> Worth | OddsmithError:
        try:
            return self.worth(question)
        except OddsmithError as error:
            return error.saying(error.problem)

    def worth(self, question: TeamQuestion) -> Worth:
        game, team = self.game.tuned(question.settings), question.team
        if not self._depends(game, team):
            worth = self._alone(game, question)
            if question.wins:
                worth = replace(worth, **_wins(self._race(game, team)))
        else:
            worth = self._by_wins(game, question)
        if question.explain:
            turn = None if worth.by_wins or worth.tokens else turn_explained(game, team)
            made = () if turn else choices_made(self._race(game, team))
            own = tuple(choice for choice in made if choice.team == worth.name)
            worth = replace(worth, working=turn or own)
        if question.target:
            with suppress(OddsmithError):  # the figures stand without it
                worth = replace(worth, win_against_target=self._beats(game, team, question.target))
        return worth

    @cached_property
    def _flat(self) -> FlatBonuses:
        return FlatBonuses(self.game, self.terms.rivals)

    def _race(self, game: RaceGame, team: Team) -> RaceRun:
        return raced(game, team, [()] * self.terms.rivals)

    def _depends(self, game: RaceGame, team: Team) -> bool:
        """Whether what it is worth depends on where it and its rivals stand."""
        members = [game.cast.abilities[name] for name in team]
        if not game.track.is_bare or any(
            a.on_rivals or {"me", "rivals"} & a.facts for a in members
        ):
            return True
        return game.explored(team, self.terms.rivals + 1).turn.touches

    def _alone(self, game: RaceGame, question: TeamQuestion) -> Worth:
        team = question.team
        explored = game.explored(team, self.terms.rivals + 1)
        pace = fastest(Course(game.lane(team), explored.turn.for_racing()))
        turn, spends = pace.course.turn, bool(pace.course.spent.any())
        landings = list(zip(turn.landings, pace.landings(), strict=True)) if spends else []
        die = _die(landings) if spends else turn.die
        figures = self._figures(team, die, turn.exact and not spends) | self._turns(pace)
        return Worth(
            **figures,
            like_bonus=figures["mean"] - game.base.mean,
            tail=turn.tail,
            tokens=sum(turn.tokens) if spends else 0,
            token_turn=_token_turn(landings),
            policy=policy_words(game, team, explored, pace) if question.in_words else (),
            bluffs=tuple(
                (name, not question.settings and solved.findings.dull)
                for name, solved in explored.bluffs
            ),
            reach=_reach(pace),
        )

    def _by_wins(self, game: RaceGame, question: TeamQuestion) -> Worth:
        team, run = question.team, self._race(game, question.team)
        wins, landings = _wins(run), list(run.story.landings[0].items())
        bonus = self._flat.like(wins["win"], wins["win_error"])
        racer = (with_flat_bonus(game, bonus), FLAT) if run.contest.interacts else (game, team)
        try:
            turns = self._turns(fastest(course_of(*racer)), not run.contest.interacts)
        except OddsmithError:  # it gets nowhere by itself
            turns = {"turns": inf, "error": 0.0}
        return Worth(
            **self._figures(team, _die(landings), exact=False),
            **turns,
            **wins,
            like_bonus=bonus,
            by_wins=True,
            tail=max(turn.tail for turn in run.seats[0].turns),
            tokens=sum(run.contest.lanes[0].shape) - len(run.contest.lanes[0].shape),
            token_turn=_token_turn(landings),
            bluffs=tuple((name, False) for name in run.seats[0].kinds.bluffers),
        )

    def _figures(self, team: Team, die: Die, exact: bool) -> dict[str, Any]:
        figure = Fraction if exact else float
        mean: Amount = figure(die.mean)
        return {
            "name": "+".join(team),
            "mean": mean,
            "variance": figure(die.variance),
            "p_nothing": figure(die.chance(0)),
            "p_big": figure(die.at_least(self.terms.big)),
            "distribution": die,
            "team": team,
            "terms": self.terms,
        }

    def _turns(self, pace: Pace, can_be_exact: bool = True) -> dict[str, Any]:
        if self.exact and can_be_exact:
            from oddsmith.abilities.solve.exact_turns import exact_turns

            if fraction := exact_turns(pace):
                return {"turns": fraction, "error": 0.0}
        return {"turns": pace.turns, "error": pace.error}

    def _beats(self, game: RaceGame, team: Team, target: Target) -> float:
        """Its wins against the team to match, as that is written, or against a flat bonus."""
        if not target.team:
            return share(raced(with_flat_bonus(game, target.mean - game.base.mean), team, [FLAT]))
        written = {f"{name} as written": self.game.cast.abilities[name] for name in target.team}
        cast = replace(game.cast, abilities={**game.cast.abilities, **written})
        rival = tuple(f"{name} as written" for name in target.team)
        return share(raced(game.with_cast(cast), team, [rival]))


def _wins(run: RaceRun) -> dict[str, Any]:
    errors = run.chances.errors[:, 0]
    # Seatings are sampled independently, so their errors partly cancel.
    error = np.linalg.norm(errors) / len(errors) if run.chances.races else errors.max()
    return {"win": share(run), "win_error": float(error)}


def _die(landings: Sequence[tuple[Landing, float]]) -> Die:
    """The moves of these landings, in proportion."""
    weights: Counter[int] = Counter()
    total = sum(count for _, count in landings)
    for landing, count in landings:
        weights[landing.move] += round(count / total * _GRAIN)
    return Die(dict(sorted(weights.items())))


def _token_turn(landings: Sequence[tuple[Landing, float]]) -> TokenTurn | None:
    paid = [(landing, count) for landing, count in landings if any(landing.spent)]
    if not (per_race := float(sum(count for _, count in paid))):
        return None
    die, furthest = _die(paid), max(landing.move for landing, _ in paid)
    return TokenTurn(float(die.mean), float(die.chance(0)), furthest, die, per_race)


def _reach(pace: Pace) -> tuple[tuple[int, float], ...]:
    course = pace.course
    if len(goals := np.unique(course.moves)) > _MOST_COMPARED:
        return ()
    best = course.backup.worth((course.moves[:, None] >= goals).astype(float))
    return tuple(zip(map(int, goals), map(float, best), strict=True))
