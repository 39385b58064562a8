"""One team on the track: its stations, and the station that each landing leads to."""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsmith.abilities.model.board import SpaceEffect, Track
from oddsmith.abilities.model.turn import Turn
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats, Mask
from oddsmith.limits import RACE_FIGURES

_SHORTER = "Use a shorter track or fewer tokens."


class Arrivals(NamedTuple):
    """By landing and station: where a team ends, whether it moved, and whether it rolls again."""

    station: Places
    moved: Mask
    again: Mask


class Lane:
    """A station is all that there is to know of one team: its spaces to go, the turns that it
    must miss, and its purse, which numbers the tokens left in each of its pots.

    The first `stride` stations are finished, and the last is the `start`. One more is `barred`:
    it stands for a landing that costs more tokens than are left.
    """

    def __init__(self, name: str, track: Track, tokens: tuple[int, ...]) -> None:
        self.name, self.track = name, track
        self.shape = tuple(count + 1 for count in tokens)
        self.purses = prod(self.shape)
        self.most_missed = max((effect.turns_missed for effect in track.every_effect), default=0)
        self.stride = (self.most_missed + 1) * self.purses
        self.barred = (track.length + 1) * self.stride
        self.start = self.barred - 1
        RACE_FIGURES.check(8 * self.barred, f"The race of {name}", _SHORTER)
        to_go, rest = np.divmod(np.arange(self.barred + 1), self.stride)
        self.space: NDArray[np.int32] = (track.length - to_go).astype(np.int32)
        self.missing = self.most_missed - rest // self.purses
        self._purse = rest % self.purses

    @property
    def racing(self) -> slice:
        """The stations that are not yet finished."""
        return slice(self.stride, self.barred)

    def penniless(self, to_go: int) -> int:
        """The station this far from the finish, with no turn to miss and no tokens left."""
        return (to_go + 1) * self.stride - self.purses

    def tokens_left(self, pot: int, stations: Places) -> Places:
        return np.unravel_index(stations % self.purses, self.shape)[pot]

    def arrivals(self, moves: Floats, spent: Places) -> Arrivals:
        """The move, the tokens paid, and the space's effect, unless the turn is missed."""
        RACE_FIGURES.check(8 * len(moves) * self.barred, f"The race of {self.name}", _SHORTER)
        space = (self.space + moves[:, None]).clip(0, self.track.length).astype(np.intp)
        moved = space != self.space
        station = self.paid(spent)
        barred = station == self.barred
        station += (self.space - space) * self.stride
        station[barred] = self.barred
        again = np.zeros(station.shape, bool)
        if effects := self.track.effects:
            station = np.where(moved, self.affected(effects)[station], station)
            lucky = [at for at, effect in effects.items() if effect.kind == "roll again"]
            again = moved & np.isin(space, lucky)
        if self.most_missed:
            waiting = np.flatnonzero(self.missing[:-1])
            station[:, waiting] = waiting + self.purses
            moved[:, waiting] = again[:, waiting] = False
        return Arrivals(station, moved, again)

    def paid(self, tokens: Places, last_pots: bool = False) -> Places:
        """The station after paying, by row of `tokens` and station. They come from the first pots,
        which are for the team's own move, or the last, which are for its rivals'."""
        pots, named = len(self.shape), tokens.shape[1]
        spent = np.zeros((len(tokens), pots), np.intp)
        spent[:, slice(pots - named, None) if last_pots else slice(named)] = tokens
        held = np.array(list(np.ndindex(self.shape)), dtype=np.intp)
        strides = np.array([prod(self.shape[pot + 1 :]) for pot in range(pots)], np.intp)
        affordable = np.take((held >= spent[:, None]).all(axis=2), self._purse, axis=1)
        station = np.arange(self.barred + 1) - (spent @ strides)[:, None]
        return np.where(affordable, station, self.barred)

    def affected(self, effects: Mapping[int, SpaceEffect]) -> Places:
        """The station that each leads to, when the effect of its space applies."""
        length = self.track.length
        leads, missed = np.arange(length + 1), np.zeros(length + 1, np.intp)
        for space, effect in effects.items():
            leads[space], missed[space] = effect.leads_to(space, length), effect.turns_missed
        further = leads[self.space] - self.space
        longer = np.maximum(missed[self.space] - self.missing, 0)
        station: Places = np.arange(self.barred + 1) - further * self.stride - longer * self.purses
        station[-1] = self.barred
        return station


class Course:
    """A team alone in its lane. `after` and `again` are by landing and unfinished station.

    `allowed` says on which spaces each landing can happen, for a turn that depends on the space.
    """

    def __init__(self, lane: Lane, turn: Turn, allowed: Mask | None = None) -> None:
        self.lane, self.name, self.track = lane, lane.name, lane.track.length
        self.turn, self.backup = turn, turn.backup
        figures = lane.barred * (self.backup.size + 8 * len(turn.landings))
        RACE_FIGURES.check(figures, f"The race of {self.name}", _SHORTER)
        self.moves = np.array([float(landing.move) for landing in turn.landings])
        self.spent = np.array([landing.spent for landing in turn.landings], dtype=np.intp)
        self.is_even = allowed is None and not lane.track.effects  # every space is alike
        arrivals = lane.arrivals(self.moves, self.spent)
        self.after = arrivals.station[:, lane.racing].copy()
        self.again = arrivals.again[:, lane.racing].copy()
        if allowed is not None:
            self.after[~allowed[:, lane.space[lane.racing]]] = lane.barred
