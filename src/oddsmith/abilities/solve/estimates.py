"""Each team's chance of winning a race too large to solve, close enough to choose by.

Every pair of teams is solved as a race of two, on the same board and with the same abilities. That
gives the odds o(i, j) against team i beating j from where they stand, and Luce's choice model
joins them:

    chance(i) = 1 / (1 + the sum over rivals j of o(i, j))

Where even a pair is too large, its odds come from the turns that each needs alone.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from oddsmith.abilities.model.contest import Contest
from oddsmith.abilities.model.seat import After
from oddsmith.abilities.solve.table import WinTable
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats, Mask
from oddsmith.errors import OddsmithError
from oddsmith.limits import PAIR_STEPS

# The odds against a team, given its stations, a rival's, and whether the rival moves first.
Odds = Callable[[Places, Places, Mask | bool], Floats]

_CLOSE_ENOUGH = 1e-5
_HOPELESS = 1e-12
_LOGISTIC = 1.7  # the logistic curve at this many times z is close to the normal one at z


class Estimates:
    """Pairs are solved when first needed, so a team that has no choices costs nothing."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._odds: dict[tuple[int, int], Odds] = {}
        self._duels: dict[object, WinTable | None] = {}

    def wins(self, team: int, after: After) -> Floats:
        teams, mover, against = self._contest.size, after.mover, np.ones(())
        for rival in sorted(range(teams), key=lambda rival: after.stations[rival].size):
            if rival == team:
                continue
            is_first: Mask | bool = (rival - mover - 1) % teams < (team - mover - 1) % teams
            if after.again is not None and mover in (team, rival):
                is_first = after.again ^ is_first
            odds = self._odds_against(team, rival)
            against = against + odds(after.stations[team], after.stations[rival], is_first)
        return 1 / against

    def _odds_against(self, team: int, rival: int) -> Odds:
        if (team, rival) not in self._odds:
            seats = sorted((team, rival))
            duel = self._duel(self._contest.among(seats))
            odds = _solved(duel, seats.index(team)) if duel else self._by_pace(team, rival)
            self._odds[team, rival] = odds
        return self._odds[team, rival]

    def _duel(self, pair: Contest) -> WinTable | None:
        if (key := (pair.teams, pair.styles)) not in self._duels:
            self._duels[key] = None
            # An ability may also need more rivals than one.
            with suppress(OddsmithError):
                PAIR_STEPS.check(pair.lanes[0].barred * pair.lanes[1].barred, pair.job)
                PAIR_STEPS.check((duel := WinTable(pair, any_wait=True)).likely_steps, pair.job)
                duel.solve(_CLOSE_ENOUGH)
                self._duels[key] = duel
        return self._duels[key]

    def _by_pace(self, team: int, rival: int) -> Odds:
        (turns, variance), (theirs, their_variance) = map(self._time_left, (team, rival))

        def odds(own: Places, other: Places, is_first: Mask | bool) -> Floats:
            behind = turns.take(own) - theirs.take(other) + is_first - 0.5
            z = behind / np.sqrt(variance.take(own) + their_variance.take(other))
            return np.exp(_LOGISTIC * z.clip(-15, 15))  # type: ignore[no-any-return]

        return odds

    def _time_left(self, team: int) -> tuple[Floats, Floats]:
        """The mean and variance of the turns left from each station, as in renewal theory."""
        pace = self._contest.rough_pace(team)
        moves, shares = pace.course.moves, pace.chances.mean(axis=1)
        variation = shares @ moves**2 / max(shares @ moves, 0.1) ** 2 - 1
        turns = pace.to_finish.copy()
        variance = np.append(turns[:-1] * max(variation, 0) + 0.05, 1)
        turns[: pace.course.lane.stride], turns[-1] = -1e6, np.nan
        return turns, variance


def _solved(duel: WinTable, side: int) -> Odds:
    own, other = (np.arange(duel.contest.lanes[team].barred + 1) for team in (side, 1 - side))
    stations = [other, own[:, None]] if side else [own[:, None], other]
    wins = np.array([duel.wins(side, After(stations, mover)) for mover in (1 - side, side)])
    table = 1 / wins.clip(_HOPELESS, 1) - 1

    def odds(own: Places, other: Places, is_first: Mask | bool) -> Floats:
        if isinstance(is_first, bool):
            found: Floats = table[int(is_first)].take(own * table.shape[2] + other)
        else:
            found = table.take(own * table.shape[2] + other + is_first * table[0].size)
        return found

    return odds
