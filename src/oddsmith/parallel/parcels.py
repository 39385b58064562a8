"""Work packed to run elsewhere: the user's code goes by value, so a worker needs no rules file."""

import inspect
import linecache
import marshal
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from threading import Lock, local
from types import CodeType, FunctionType, ModuleType
from typing import Any

from oddsmith.advice import FrontDoor, front_door, worded_for
from oddsmith.errors import OddsmithError
from oddsmith.limits import allow, allowed

# cloudpickle keeps one list of by-value modules for the whole process.
_registering = Lock()
# Work is kept between batches, with the turns that it has explored. Threads must not share it.
_kept = local()


def pack(work: object, functions: Sequence[Callable[..., Any]]) -> bytes:
    """The work, with the limits in force and the source lines that messages and policies quote."""
    import cloudpickle

    bodies = [body for body in map(_unwrapped, functions) if isinstance(body, FunctionType)]
    files = {body.__code__.co_filename for body in bodies if _is_users(body.__module__)}
    modules = _modules_beside(files)
    lines = {file: linecache.getlines(file) for file in files | {str(m.__file__) for m in modules}}
    with _registering, ExitStack() as registered:
        for module in modules:
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return _pickled((work, allowed(), front_door(), lines))
        except Exception as error:
            raise OddsmithError(
                f"The rules cannot be sent to other workers ({error}). Keep open files and"
                " the like out of them, or run on this computer alone."
            ) from error


def run_batch(parcel: bytes, jobs: Sequence[object]) -> list[object]:
    """Do some jobs, wherever this is, under the limits of the process that sent them."""
    if getattr(_kept, "parcel", None) != parcel:
        _kept.opened, _kept.parcel = _opened(parcel), parcel
    work, limits, door = _kept.opened
    with allow(**limits), worded_for(door):
        return [work(job) for job in jobs]


def _opened(parcel: bytes) -> tuple[Callable[[object], object], dict[str, int], FrontDoor]:
    work, limits, door, sources = pickle.loads(parcel)
    for file, lines in sources.items():
        linecache.cache[file] = (sum(map(len, lines)), None, lines, file)
    return work, limits, door


def _pickled(content: object) -> bytes:
    from cloudpickle import Pickler

    class NamingFiles(Pickler):  # type: ignore[misc]
        def reducer_override(self, obj: object) -> object:
            # cloudpickle blanks the name of a function's file, which messages need.
            if isinstance(obj, CodeType):
                return marshal.loads, (marshal.dumps(obj),)
            return super().reducer_override(obj)

    NamingFiles(packed := BytesIO()).dump(content)
    return packed.getvalue()


def _unwrapped(function: Any) -> object:
    """The function that the user wrote, beneath `partial` and decorators."""
    while hasattr(function, "func"):
        function = function.func
    return inspect.unwrap(function)


def _is_users(module: str | None) -> bool:
    return str(module).partition(".")[0] != "oddsmith"


def _modules_beside(files: set[str]) -> list[ModuleType]:
    """These files' modules, and those that were imported from their folders."""
    paths = {Path(file).absolute() for file in files}
    folders = {path.parent for path in paths if "-packages" not in path.parent.name}
    found = []
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        if isinstance(file, str) and file.endswith(".py") and _is_users(name):
            path = Path(file).absolute()
            depth = name.count(".") + (path.name == "__init__.py")
            is_beside = path in paths or not folders.isdisjoint(path.parents[depth : depth + 1])
            if is_beside and module.__name__ == name != "__main__":
                found.append(module)
    return found
