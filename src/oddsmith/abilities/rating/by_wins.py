"""An ability rated by its wins against plain rivals, and the flat bonus that would win as often.

A bonus of 1.25 is +1, and one more on a quarter of the turns. Wins rise with the bonus, so the
whole bonuses on either side are found by stepping, and the rest by the method of false position.
"""

from dataclasses import replace
from fractions import Fraction
from math import floor

from oddsmith.abilities.cast.ability import Ability, Move
from oddsmith.abilities.cast.loading import Team
from oddsmith.abilities.model.setup import RaceGame
from oddsmith.abilities.model.styles import Style
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.running import RaceRun, SamplePlan
from oddsmith.rules import chance

FLAT = ("a flat bonus",)

_CLOSE_ENOUGH = 1e-7
_REFINEMENTS = 8
_SAMPLING = SamplePlan(evenly=True)


def flat_bonus(move: Move, bonus: Fraction) -> int:
    return move() + floor(bonus) + chance(bonus % 1)


def with_flat_bonus(game: RaceGame, bonus: Fraction | float) -> RaceGame:
    """The game with one more ability in its cast, whose team is `FLAT`."""
    amount = Fraction(bonus).limit_denominator(10**9)
    flat = Ability(flat_bonus, FLAT[0], settings={"bonus": amount})
    return game.with_cast(replace(game.cast, abilities={**game.cast.abilities, flat.name: flat}))


def raced(game: RaceGame, team: Team, rivals: list[Team]) -> RaceRun:
    """Everybody plays to win. The team of no abilities is a plain racer."""
    teams = [team, *rivals]
    return RaceRun(Contest(game, teams, [Style("win")] * len(teams)), _SAMPLING)


def share(run: RaceRun) -> float:
    """The first team's wins, averaged over the seats."""
    return float(run.chances.wins[:, 0].mean())


class FlatBonuses:
    """How often each flat bonus wins against so many plain rivals."""

    def __init__(self, game: RaceGame, rivals: int) -> None:
        self._game, self._rivals = game, rivals
        self._known = {0.0: 1 / (rivals + 1)}

    def like(self, win: float, error: float) -> float:
        """The bonus that wins this often, to within the error."""
        close, faces = max(error, _CLOSE_ENOUGH), self._game.base.weights
        step, near = 1 if win > self._win(0) else -1, 0
        ends = range(1 - max(faces), self._game.track.length - min(faces) + 1)
        while abs(self._win(near) - win) > close and near + step in ends:
            if (self._win(near + step) - win) * step > close:
                return self._between(near, near + step, win, close)
            near += step
        return float(near)

    def _between(self, one: float, other: float, win: float, close: float) -> float:
        misses = self._win(one) - win, self._win(other) - win
        for _ in range(_REFINEMENTS):
            guess = other - misses[1] * (other - one) / (misses[1] - misses[0])
            if abs(miss := self._win(guess) - win) <= close:
                break
            # Halving a stale end's miss (the Illinois rule) keeps both ends moving.
            crossed = miss * misses[1] < 0
            one, other = other if crossed else one, guess
            misses = misses[1] if crossed else misses[0] / 2, miss
        return guess

    def _win(self, bonus: float) -> float:
        if bonus not in self._known:
            game = with_flat_bonus(self._game, bonus)
            self._known[bonus] = share(raced(game, FLAT, [()] * self._rivals))
        return self._known[bonus]
