"""The figures of one team."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from oddsmith.abilities.cast.loading import Team
from oddsmith.abilities.model.setup import Game
from oddsmith.abilities.model.turn import Turn
from oddsmith.abilities.policy_words import policy_words
from oddsmith.abilities.solve.exact_turns import exact_turns
from oddsmith.abilities.solve.solo import Pace
from oddsmith.abilities.worth import Amount, Terms, TokenTurn, Worth
from oddsmith.dice import Die
from oddsmith.engine.model import Floats
from oddsmith.errors import OddsmithError

_GRAIN = 10**15  # a float chance becomes a die's whole weight out of this
_MOST_COMPARED = 1_000  # moves; a wider turn is not tested for being dominated


class Question(NamedTuple):
    """`setting` is what a sweep changes: the abilities, the parameter and its value."""

    team: Team
    in_words: bool = False
    setting: tuple[Team, str, object] | None = None


@dataclass(frozen=True)
class Assessor:
    """Answers a question, here or on a worker. A refusal is an answer too, and stops no other."""

    game: Game
    terms: Terms
    exact: bool = False

    def __call__(self, question: Question) -> Worth | OddsmithError:
        try:
            return self.worth(question)
        except OddsmithError as error:
            return type(error)(*error.args)

    def worth(self, question: Question) -> Worth:
        game, team = self.game, question.team
        if question.setting:
            game = replace(game, cast=game.cast.tuned(*question.setting))
        explored = game.explored(team)
        pace = game.pace(team, explored)
        turn = pace.course.turn
        spends = bool(pace.course.spent.any())
        landings = pace.landings() if spends else None
        die = Die(turn.best_on_average()) if landings is None else _die(turn, landings)
        figure = Fraction if turn.exact and not spends else float
        mean: Amount = figure(die.mean)
        fraction = exact_turns(pace) if self.exact else None
        return Worth(
            name="+".join(team),
            mean=mean,
            variance=figure(die.variance),
            like_bonus=mean - game.base.mean,
            turns=fraction or pace.turns,
            error=0.0 if fraction else pace.error,
            p_nothing=figure(die.chance(0)),
            p_big=figure(die.at_least(self.terms.big)),
            distribution=die,
            tail=turn.tail,
            tokens=sum(turn.tokens) if spends else 0,
            token_turn=None if landings is None else _token_turn(pace, landings),
            policy=policy_words(game, team, explored, pace) if question.in_words else (),
            _team=team,
            _terms=self.terms,
            _bluffs=tuple(
                (name, not question.setting and solved.findings.dull)
                for name, solved in explored.bluffs
            ),
            _reach=_reach(pace),
        )


def _die(turn: Turn, landings: Floats) -> Die:
    """The moves of these landings, in proportion."""
    weights: Counter[int] = Counter()
    for landing, share in zip(turn.landings, landings / landings.sum(), strict=True):
        weights[landing.move] += round(share * _GRAIN)
    return Die(weights)


def _token_turn(pace: Pace, landings: Floats) -> TokenTurn | None:
    course = pace.course
    costs = course.spent.any(axis=1)
    if not (paid := landings * costs).any():
        return None
    die = _die(course.turn, paid)
    furthest = int(course.moves[costs].max())
    return TokenTurn(float(die.mean), float(die.chance(0)), furthest, die, float(paid.sum()))


def _reach(pace: Pace) -> tuple[tuple[int, float], ...]:
    course = pace.course
    if len(goals := np.unique(course.moves)) > _MOST_COMPARED:
        return ()
    best = course.backup.worth((course.moves[:, None] >= goals).astype(float))
    return tuple(zip(map(int, goals), map(float, best), strict=True))
