"""Each team's chance of winning a race too large to solve, close enough to choose by.

Every pair of teams is solved as a race of two, on the same board and with the same abilities. That
gives the odds o(i, j) against team i beating j from where they stand, and Luce's choice model
joins them:

    chance(i) = 1 / (1 + the sum over rivals j of o(i, j))

Where even a pair is too large, its odds come from the turns that each needs alone. A network that
has practised the whole race then corrects these chances.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith.abilities.model.seat import After
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.network import ChanceNetwork, Singles
from oddsmith.abilities.solve.table import WinTable
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats, Mask
from oddsmith.errors import OddsmithError
from oddsmith.limits import PAIR_STEPS

# The odds against a team, given its stations, a rival's, and whether the rival moves first.
Odds = Callable[[Places, Places, Mask | bool], Singles]

_CLOSE_ENOUGH = 1e-5
_POSITIONS_AT_ONCE = 8_000  # few enough to stay in the processor's cache
_DOUBT = 0.01  # what is certain between two is not so with others about
_HOPELESS = 1e-12
_LOGISTIC = 1.7  # the logistic curve at this many times z is close to the normal one at z


class Estimates:
    """Pairs are solved when first needed, so a race with no choices costs nothing."""

    def __init__(self, contest: Contest, network: ChanceNetwork | None = None) -> None:
        self._contest, self.network = contest, network
        self._odds: dict[tuple[int, int], Odds] = {}
        self._duels: dict[object, WinTable | None] = {}
        self.weighed = 0  # positions, so far
        self._latest: tuple[After, Floats] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Estimates, (self._contest, self.network)

    def wins(self, team: int, after: After) -> Floats:
        if self._latest is None or self._latest[0] is not after:
            landings, columns = after.stations[after.mover].shape
            chances = np.empty((self._contest.size, landings, columns))
            width = max(1, _POSITIONS_AT_ONCE // landings)
            for part in (slice(at, at + width) for at in range(0, columns, width)):
                again = None if after.again is None else after.again[:, part]
                some = After([own[..., part] for own in after.stations], after.mover, again)
                features, logs = self.features(some)
                found = self.network.chances(features, logs) if self.network else np.exp(logs)
                chances[..., part] = found.reshape(len(chances), landings, -1)
            self._latest, self.weighed = (after, chances), self.weighed + landings * columns
        return self._latest[1][team]  # type: ignore[no-any-return]

    def features(self, after: After) -> tuple[Singles, Singles]:
        """What the network is told of each position, and the log of each team's estimate."""
        contest, teams, mover = self._contest, self._contest.size, after.mover
        shape, pairs = after.stations[mover].shape, list(combinations(range(teams), 2))
        features = np.empty((3 * len(pairs) + 7 * teams, *shape), np.float32)
        rows = iter(features)
        spaces = [self._spaces[team].take(own) for team, own in enumerate(after.stations)]
        against = np.ones((teams, *shape), np.float32)
        leads = np.full((teams, *shape), np.inf, np.float32)
        for team, rival in pairs:
            is_first: Mask | bool = (rival - mover - 1) % teams < (team - mover - 1) % teams
            if after.again is not None and mover in (team, rival):
                is_first = after.again ^ is_first
            odds = self.odds_against(team, rival)(
                after.stations[team], after.stations[rival], is_first
            )
            against[team] += odds
            against[rival] += 1 / odds
            lead = spaces[team] - spaces[rival]
            np.minimum(leads[team], lead, out=leads[team])
            np.minimum(leads[rival], -lead, out=leads[rival])
            next(rows)[:] = (odds - 1) / (odds + 1)
            next(rows)[:], next(rows)[:] = self._near(lead), np.sign(lead)
        logs = -np.log(against)
        for team, lane in enumerate(contest.lanes):
            to_go = contest.track.length - spaces[team]
            next(rows)[:], next(rows)[:] = to_go / contest.track.length, self._near(to_go / 2)
            next(rows)[:], next(rows)[:] = self._near(leads[team]), np.sign(leads[team])
            next(rows)[:] = logs[team].clip(-8) / 4
            next(rows)[:] = lane.purses > 1 and after.stations[team] % lane.purses / lane.purses
            is_next: Mask | bool = team == (mover + 1) % teams
            if after.again is not None and (is_next or team == mover):
                is_next = after.again ^ is_next
            next(rows)[:] = is_next
        return features.reshape(len(features), -1), logs.reshape(teams, -1)

    def _near(self, spaces: NDArray[np.floating[Any]]) -> NDArray[np.floating[Any]]:
        """From -1 to 1, and changing fastest within a move or so."""
        near: NDArray[np.floating[Any]] = spaces / (np.abs(spaces) + self._stride)
        return near

    @cached_property
    def _stride(self) -> float:
        return max(1.0, float(self._contest.game.base.mean))

    @cached_property
    def _spaces(self) -> list[Singles]:
        return [lane.space.astype(np.float32) for lane in self._contest.lanes]

    def odds_against(self, team: int, rival: int) -> Odds:
        if (team, rival) not in self._odds:
            duel = self._duel(self._contest.among([team, rival]))
            self._odds[team, rival] = _solved(duel) if duel else self._by_pace(team, rival)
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

        def odds(own: Places, other: Places, is_first: Mask | bool) -> Singles:
            behind = turns.take(own) - theirs.take(other) + is_first - 0.5
            z = behind / np.sqrt(variance.take(own) + their_variance.take(other))
            return np.exp(_LOGISTIC * z.clip(-15, 15), dtype=np.float32)  # type: ignore[no-any-return]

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


def _solved(duel: WinTable) -> Odds:
    own, other = (np.arange(lane.barred + 1) for lane in duel.contest.lanes)
    wins = np.array([duel.wins(0, After([own[:, None], other], mover)) for mover in (1, 0)])
    racing = wins[:, duel.contest.lanes[0].racing, duel.contest.lanes[1].racing]
    racing += _DOUBT * (1 - 2 * racing)
    table = (1 / wins.clip(_HOPELESS, 1 - _HOPELESS) - 1).astype(np.float32)

    def odds(own: Places, other: Places, is_first: Mask | bool) -> Singles:
        if isinstance(is_first, bool):
            found: Singles = table[int(is_first)].take(own * table.shape[2] + other)
        else:
            found = table.take(own * table.shape[2] + other + is_first * table[0].size)
        return found

    return odds
