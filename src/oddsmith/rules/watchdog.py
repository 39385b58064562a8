"""Guards around a user's code: it must not hang, and what it prints must not spoil our output."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from traceback import walk_stack
from types import FrameType
from typing import Any, TextIO

from oddsmith.limits import RULE_SECONDS

_TICK = 0.25  # seconds
_LINES_SHOWN = 20
_SLOW_MODULES = ("importlib._bootstrap", "_frozen_importlib", "bdb")


class Stuck(BaseException):
    """Raised inside code that has stopped making progress. `except Exception` cannot swallow it."""


@contextmanager
def watched(progress: Callable[[], object]) -> Iterator[None]:
    """Raise `Stuck` in this thread if `progress` gives the same thing, not None, for too long."""
    finished = threading.Event()
    patience = RULE_SECONDS.value / _TICK
    job = (threading.get_ident(), _waits(sys._getframe()), progress, patience, finished)
    watcher = threading.Thread(target=_watch, args=job, name="oddsmith-watchdog", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _watch(
    thread: int,
    waits: int,
    progress: Callable[[], object],
    patience: float,
    finished: threading.Event,
) -> None:
    # Ticks are counted, not read off a clock, so that a computer that slept is not blamed.
    last, ticks = None, 0
    while not finished.wait(_TICK):
        now = progress()
        is_still = now is not None and now == last
        ticks = ticks + 1 if is_still and _waits(sys._current_frames().get(thread)) <= waits else 0
        last = now
        if ticks >= patience:
            import ctypes

            # Unlike a signal, this works in any thread and on Windows.
            stuck = ctypes.py_object(Stuck)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), stuck)


def _waits(frame: FrameType | None) -> int:
    """How many of a stack's frames are importing a library or debugging, which take time."""
    modules = (outer.f_globals.get("__name__") for outer, _ in walk_stack(frame))
    return sum(module in _SLOW_MODULES for module in modules)


class _Prints:
    """The first lines that a user's code prints go to stderr. A replay would give millions."""

    def __init__(self) -> None:
        self.lines = 0

    def write(self, text: str) -> int:
        if self.lines < _LINES_SHOWN:
            sys.stderr.write(text)
            self.lines += text.count("\n")
            if self.lines >= _LINES_SHOWN:
                sys.stderr.write("(A rule runs once per path. The rest of its output is hidden.)\n")
        return len(text)


_prints: ContextVar[_Prints | None] = ContextVar("prints", default=None)
_swapping = threading.Lock()


class _Stdout:
    """Stands in for `sys.stdout`, which all threads share, and diverts only the users' code."""

    def __init__(self, real: TextIO) -> None:
        self.real = real
        self.users = 0

    def write(self, text: str) -> int:
        return (_prints.get() or self.real).write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)


@contextmanager
def prints_diverted() -> Iterator[None]:
    with _swapping:
        current: Any = sys.stdout
        sys.stdout = stdout = current if isinstance(current, _Stdout) else _Stdout(current)
        stdout.users += 1
    token = _prints.set(_prints.get() or _Prints())
    try:
        yield
    finally:
        _prints.reset(token)
        with _swapping:
            stdout.users -= 1
            if not stdout.users and sys.stdout is stdout:
                sys.stdout = stdout.real
