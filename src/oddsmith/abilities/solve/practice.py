"""Practice races, in which the estimated chances learn what pairs of teams alone cannot show.

This is fitted value iteration with TD(lambda) targets. At each position s met, B(s) is the exact
backup of the estimates V through the whole turn, and the target is V(s) + d(s), where

    d(s) = B(s) - V(s) + lambda * d(the next position).

B averages over the dice, so the targets have little noise. Some moves are made at random, so that
the options that are not taken are known too, and d does not carry back across those.
"""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from oddsmith.abilities.model.seat import After, Seat, Stations
from oddsmith.abilities.solve.choosing import wishes_of
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.estimates import Estimates
from oddsmith.abilities.solve.network import ChanceNetwork, Singles
from oddsmith.engine.backup import Places, Wish
from oddsmith.engine.model import Floats, Mask
from oddsmith.report.progress import progress

_SESSIONS = 6
_POSITIONS = 20_000  # in each session
_PASSES = 2
_RATE = 0.01
_LAMBDA = 0.9
_AT_RANDOM = 0.1


class _Met(NamedTuple):
    """One move in some races: the position, its estimate and backup, and whether it was played."""

    races: Places
    features: Singles
    logs: Singles
    estimate: Singles
    backed_up: Floats
    is_played: Mask


def practise(contest: Contest, estimates: Estimates, moves: float) -> None:
    """`moves` is about how many a race takes. The seed is fixed, so play is always the same."""
    luck = np.random.default_rng(0)
    start = After([np.array([lane.start]) for lane in contest.lanes], -1)
    network = estimates.network = ChanceNetwork(
        len(estimates.features(start)[0]), contest.size, luck
    )
    races = max(16, int(_POSITIONS / moves))
    with progress("Practising", _SESSIONS) as reached:
        for session in range(_SESSIONS):
            met = _session(contest, estimates, network, races, int(4 * moves), luck)
            misses, targets = np.zeros((contest.size, races)), []
            for move in reversed(met):
                target = move.backed_up + _LAMBDA * move.is_played * misses[:, move.races]
                misses[:, move.races] = target - move.estimate
                targets.append(target.clip(0, 1) / target.clip(0, 1).sum(axis=0))
            features = np.concatenate([move.features for move in met], axis=1)
            logs = np.concatenate([move.logs for move in met], axis=1)
            wanted = np.concatenate(targets[::-1], axis=1).astype(np.float32)
            for _ in range(_PASSES):
                network.fit(features, logs, wanted, _RATE * (1 - session / _SESSIONS), luck)
            reached(session + 1)


def _session(
    contest: Contest,
    estimates: Estimates,
    network: ChanceNetwork,
    races: int,
    most_moves: int,
    luck: np.random.Generator,
) -> list[_Met]:
    stations = np.array([[lane.start] * races for lane in contest.lanes])
    finish = np.array([[lane.stride] for lane in contest.lanes])
    mover, met = np.arange(races) % contest.size, []
    for _, seat in zip(range(most_moves), cycle(contest.seats), strict=False):
        if not (racing := (stations >= finish).all(axis=0)).any():
            break
        waiting = np.flatnonzero(racing & (mover == seat.number))
        here = list(stations[:, waiting])
        backed_up, is_played = (
            np.empty((contest.size, len(waiting))),
            luck.random(len(waiting)) > _AT_RANDOM,
        )
        for part, after, worth, chances in _weighed(contest, estimates, seat, here):
            is_open = ~np.isnan(estimates.wins(0, after))
            chances = np.where(is_played[part], chances, is_open).cumsum(axis=0)
            taken = (
                (chances <= luck.random(len(part)) * chances[-1]).sum(axis=0),
                np.arange(len(part)),
            )
            for team, own in enumerate(after.stations):
                stations[team, waiting[part]] = np.broadcast_to(own, chances.shape)[taken]
            again = False if after.again is None else after.again[taken]
            mover[waiting[part]] = np.where(again, seat.number, (seat.number + 1) % contest.size)
            backed_up[:, part] = worth
        features, logs = estimates.features(After(here, seat.number - 1))
        met.append(
            _Met(waiting, features, logs, network.chances(features, logs), backed_up, is_played)
        )
    return met


def _weighed(
    contest: Contest, estimates: Estimates, seat: Seat, stations: Stations
) -> Iterator[tuple[Places, After, Floats, Floats]]:
    """For each group of positions: where the landings lead, the backup, and their chances."""
    for places, turn, rows, after in seat.blocks(stations):
        figures = [estimates.wins(team, after) for team in range(contest.size)]
        wishes = wishes_of(contest, seat, turn.backup, rows, after, figures, Wish)
        worth, shares = turn.backup.figures(np.stack(figures, axis=1), wishes)
        yield places, after, worth[: contest.size], turn.backup.chances(shares, len(places))
