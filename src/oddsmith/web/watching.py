"""Noticing when the served file changes, or any data or module that it reads."""

import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

Stamp = list[int]

_PACKAGE = str(Path(__file__).parent.parent)
_CACHES = (".pyc", ".nbi", ".nbc")


def stamp_of(path: str) -> Stamp:
    """Empty if there is no such file: an editor may be in the middle of saving it."""
    try:
        found = Path(path).stat()
    except (OSError, ValueError):
        return []
    return [found.st_mtime_ns, found.st_size]


class Reads:
    """In a worker: the person's own files that it has read, as they were when it read them."""

    def __init__(self) -> None:
        installed = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
        self._foreign = (*installed, _PACKAGE, "/proc/", "/sys/", "/dev/", "/etc/")
        self._fresh: dict[str, Stamp] = {}
        sys.dont_write_bytecode = True  # a cache misses two saves of one length in one second
        sys.addaudithook(self._hear)

    def take(self) -> dict[str, Stamp]:
        fresh, self._fresh = self._fresh, {}
        return fresh

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
        if (folder := Path(path).parent).name == "__pycache__" and path.endswith(".pyc"):
            path = str(folder.parent / (Path(path).name.partition(".")[0] + ".py"))
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._foreign += (path,)  # what the file writes would change with every answer
            self._fresh.pop(path, None)
        elif not path.startswith(self._foreign) and not path.endswith(_CACHES):
            self._fresh.setdefault(path, stamp_of(path))


class Watched:
    """In the server. `edition` is new whenever one of the files changes, and with each start."""

    def __init__(self, served: str | None) -> None:
        self._served = served
        self._stamps: dict[str, Stamp] = {}
        self._begin()

    def add(self, stamps: dict[str, Stamp]) -> None:
        self._stamps = stamps | self._stamps

    def have_changed(self) -> bool:
        changed = any(stamp_of(path) != stamp for path, stamp in self._stamps.items())
        if changed:
            self._begin()
        return changed

    def _begin(self) -> None:
        self.edition = os.urandom(8).hex()
        paths = [self._served, *self._stamps] if self._served else []
        self._stamps = {path: stamp_of(path) for path in paths}
