"""Refuses a game that has grown past a limit, or that plainly will, and says what is to blame."""

from time import process_time
from typing import NamedTuple

from oddsmith.errors import OddsmithError
from oddsmith.games.explore.census import Census, census
from oddsmith.games.explore.explored import Explored
from oddsmith.games.explore.runaway import Lengthening, Rewrite, placed_at, refuse_runaways
from oddsmith.limits import GROWING_BYTES, LONG_GAME_STATES, MOVES, STATES, Limit

_LONG_GAME = 10_000  # moves
_FIRST_LOOK = 1.2  # processor seconds of exploring before the first look ahead
_SMALL = 20_000  # moves, within which a game is only slow
_LOOKING = 0.4  # a look takes at most this share of the time so far
_NARROWED = 0.5  # a search that has narrowed to this share of its widest may be nearly done
_MARGIN = 2  # an estimate must be this many times a limit


class SizeOutlook(NamedTuple):
    refusal: OddsmithError | None
    may_not_fit: bool


class SizeWatch:
    def __init__(self, found: Explored, rewrite: Rewrite | None) -> None:
        self._found, self._rewrite = found, rewrite
        self._lengthening = Lengthening()
        self._began, self._next_look = process_time(), _FIRST_LOOK
        self._passed: Limit | None = None
        self._is_scouted = False
        self._widest = 0  # the most states that have waited at once

    def is_worried(self, depth: int) -> bool:
        """`depth` is the fewest moves that lead from the start to the newest state."""
        found = self._found
        amounts = {
            STATES: len(found),
            MOVES: found.moves,
            LONG_GAME_STATES: len(found) * (depth > _LONG_GAME),
            GROWING_BYTES: self._lengthening.size(found.call(-1)),
        }
        self._passed = next((limit for limit in amounts if amounts[limit] > limit.value), None)
        waiting, spent = len(found) - len(found.shape_of), process_time() - self._began
        self._widest = max(self._widest, waiting)
        is_ending = waiting < _NARROWED * self._widest and spent < 2 * _FIRST_LOOK
        is_due = spent >= self._next_look and found.moves > _SMALL and not is_ending
        return bool(self._passed) or (is_due and waiting > 0)

    def look_ahead(self) -> SizeOutlook:
        found, spent = self._found, process_time() - self._began
        paths = found.moves / len(found.shape_of)
        room = min(STATES.value, MOVES.value / paths)
        # Plays at random would go where a given policy never does.
        seconds = 0 if self._rewrite else _LOOKING * min(spent, 1.5 * _FIRST_LOOK)
        size = census(found, seconds, room)
        try:
            self._check(size, paths)
        except OddsmithError as refusal:
            return SizeOutlook(refusal, may_not_fit=True)
        self._next_look = 2.5 * (process_time() - self._began)
        return SizeOutlook(None, size.most > room)

    def _check(self, size: Census, paths: float) -> None:
        found = self._found
        job = "Going by a sample of its plays, and at the very least, this game"
        for limit, needed in ((STATES, size.least), (MOVES, size.least * paths)):
            if size.is_growing and needed > _MARGIN * limit.value:
                limit.check(float(f"{needed:.2g}"), job, size.advice())
        if not self._is_scouted and found.moves > _SMALL and self._passed is not GROWING_BYTES:
            self._is_scouted = True
            refuse_runaways(found.start, size.values, self._rewrite, paths)
        if self._passed:
            raise too_large(self._passed, found, size)


def too_large(limit: Limit, found: Explored, size: Census) -> OddsmithError:
    return placed_at(limit.spent("This game", size.advice()), found.call(-1))
