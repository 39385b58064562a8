"""The forks that a replay has met, so that a place in a rule makes each of its forks only once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from oddsmith.rules.forks import Fork, Player, Site, is_ours
from oddsmith.rules.syntax import End, end_of_call

NOWHERE: tuple[Any, Any] = (None, None)

_FORKS_KEPT = 500_000
_NOBODY: frozenset[Player] = frozenset()


class KnownForks:
    __slots__ = (
        "_busy", "_ends", "_known", "_latest", "hidden", "hidden_from", "label", "unbounded",
    )  # fmt: skip

    def __init__(self) -> None:
        self.hidden = False  # whether any fork so far was kept from a player
        self.unbounded = False  # whether any die so far had a tail, or any path was cut
        self.hidden_from = _NOBODY
        self.label = ""  # for the forks made now, in place of the names in the code
        self._busy = False  # whether the user's code is running, and so is being timed
        self._known: dict[Any, Fork] = {}
        # By the place in the user's code:
        self._ends: dict[int, tuple[CodeType, End]] = {}
        self._latest: dict[int, tuple[CodeType, Fork]] = {}

    def forget(self) -> None:
        """Meet every fork afresh, and so learn again whether any is hidden."""
        self._known.clear()
        self._latest.clear()
        self.hidden = False

    @contextmanager
    def untimed(self) -> Iterator[None]:
        """For work of our own in the middle of a rule, which has limits of its own."""
        self._busy = False
        try:
            yield
        finally:
            self._busy = True

    def _look_up(
        self, caller: FrameType, make: Callable[..., Fork], verb: str, given: Any, key: Any
    ) -> Fork:
        """The fork for what was given, made only if this place has not had one with this key."""
        frame = _users_frame(caller)
        site = (frame.f_code.co_filename, frame.f_lineno)
        code, end = self._ends.get(frame.f_lasti, NOWHERE)
        if code is not frame.f_code:
            end = end_of_call(frame.f_code, frame.f_lasti)
            self._ends[frame.f_lasti] = frame.f_code, end
        key = key and (verb, site, end, self.label, self.hidden_from, key)
        try:
            fork = self._known[key]
        except (KeyError, TypeError):
            fork = self._learn(key, make, verb, *given, Site(*site))
            fork.end, fork.given_label = end, self.label
        if frame is caller and not self.label:
            self._latest[frame.f_lasti] = frame.f_code, fork
        return fork

    def _learn(self, key: Any, make: Callable[..., Fork], *details: Any) -> Fork:
        self._busy = False  # a large pool takes a while, and the dice have limits of their own
        fork = make(*details, self.hidden_from)
        self._busy = True
        self.hidden |= bool(fork.hidden_from)
        self.unbounded |= bool(fork.tail)
        if len(self._known) >= _FORKS_KEPT:
            self._known.clear()
        if key is not None:
            self._known[key] = fork
        return fork


def _users_frame(frame: FrameType) -> FrameType:
    while is_ours(frame.f_code.co_filename) and frame.f_back:
        frame = frame.f_back
    return frame
