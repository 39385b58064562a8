"""The one loader of users' Python files. Such a file is code, and runs with the user's rights."""

import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import decode_source
from itertools import count
from os import PathLike, fspath
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from oddsmith.errors import OddsmithError, TextError, quoted, unknown
from oddsmith.limits import RULE_SECONDS
from oddsmith.rules.forks import Site
from oddsmith.rules.mistakes import cause, placed, raised_at
from oddsmith.rules.watchdog import Stuck, prints_diverted, watched

_LARGEST_FILE = 20_000_000  # bytes; nobody writes this much by hand
_serial = count(1)


@dataclass(frozen=True)
class Script:
    """The text of a Python file, which can be sent to a worker that does not have the file."""

    path: str
    text: str

    def run(self) -> ModuleType:
        """Run it, for the names that it defines. No `__pycache__` is left beside it."""
        module = ModuleType(f"_oddsmith_rules_{next(_serial)}")
        module.__file__ = self.path
        # With no time stamp, linecache keeps these lines whatever happens to the file.
        lines = self.text.splitlines(keepends=True)
        linecache.cache[self.path] = (len(self.text), None, lines, self.path)
        code = self._compiled()
        try:
            with _importable(module), prints_diverted(), watched(lambda: True):
                exec(code, vars(module))
        except Stuck as error:
            late = RULE_SECONDS.spent("Loading this file", "Look for a loop that never ends.")
            raise type(late)(placed(str(late), raised_at(error))) from None
        except (Exception, SystemExit) as error:
            raise OddsmithError(placed(cause(error), raised_at(error))) from error
        return module

    def _compiled(self) -> CodeType:
        try:
            return compile(self.text, self.path, "exec", dont_inherit=True)
        except SyntaxError as error:
            problem = (
                f"{Site(self.path, error.lineno or 1)}: This is not valid Python: {error.msg}."
            )
            if not (line := (error.text or "").rstrip()):
                raise OddsmithError(problem) from None
            raise TextError(problem, line, max(0, (error.offset or 1) - 1)) from None
        except (ValueError, RecursionError, MemoryError):
            raise OddsmithError(f"Python cannot read {self.path}. Name a .py file.") from None


def read_script(path: str | PathLike[str]) -> Script:
    name = fspath(path)
    try:
        with Path(name).open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE or b"\0" in data:
            raise OddsmithError(f"{name} is not Python source. Name a .py file saved as UTF-8.")
        return Script(name, decode_source(data))
    except FileNotFoundError:
        raise OddsmithError(f"There is no file called {name}. Check the name and folder.") from None
    except OSError as error:
        raise OddsmithError(f"Cannot read {name}: {error.strerror}. Name a .py file.") from None
    except (SyntaxError, ValueError):
        raise OddsmithError(f"{name} is not Python source. Save it as UTF-8 text.") from None


def split_reference(reference: str) -> tuple[str, str]:
    """The file and the name in `FILE.py:name`. The name is empty if there is none."""
    path, colon, name = reference.rpartition(":")
    is_name = colon and path and not any(mark in name for mark in "/\\.")
    return (path, name.strip()) if is_name else (reference, "")


def load(reference: str, kind: str = "rule", fits: Callable[[Any], bool] | None = None) -> Any:
    """What `FILE.py:name` names."""
    path, name = split_reference(reference)
    return find(read_script(path).run(), name, kind, fits)


def find(
    module: ModuleType, name: str, kind: str = "rule", fits: Callable[[Any], bool] | None = None
) -> Any:
    """One thing from a file. Unless `fits` says what counts, it is one of the file's functions."""
    names = vars(module)
    if name in names and (fits or callable)(names[name]):
        return names[name]
    found = [key for key, value in names.items() if key[0] != "_" and _suits(value, module, fits)]
    if not found:
        raise OddsmithError(f"There is no {kind} in {module.__file__}{_asked(name)}. Define one.")
    if name:
        raise unknown(kind, name, found, str(module.__file__))
    if len(found) > 1:
        raise OddsmithError(
            f"Say which {kind} you mean, as in {module.__file__}:{found[0]}. The choices are:"
            f" {', '.join(found)}."
        )
    return names[found[0]]


def _asked(name: str) -> str:
    return f", so none called {quoted(name)}" if name else ""


def _suits(value: Any, module: ModuleType, fits: Callable[[Any], bool] | None) -> bool:
    if fits:
        return fits(value)
    is_own = getattr(value, "__module__", None) == module.__name__
    return is_own and callable(value) and not isinstance(value, type)


@contextmanager
def _importable(module: ModuleType) -> Iterator[None]:
    """While a file runs, dataclasses must find its module, and it may import its neighbours."""
    folder = str(Path(str(module.__file__)).absolute().parent)
    sys.modules[module.__name__] = module
    sys.path.append(folder)
    try:
        yield
    finally:
        del sys.modules[module.__name__]
        with suppress(ValueError):
            sys.path.remove(folder)
