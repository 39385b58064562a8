"""The objects that a rule did not make. They keep their identity, and must never change."""

from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from types import CellType, FunctionType, MethodType, SimpleNamespace
from typing import Any

from oddsmith.rules.loops.reading.source import codes_in, is_users
from oddsmith.rules.states import body_of, is_state

_PLAIN = frozenset({int, bool, float, str, type(None)})


class Outside:
    """Everything that can be reached from a rule's globals, closure and arguments."""

    def __init__(self, named: Iterable[tuple[str, object]]) -> None:
        self._things: dict[int, object] = {}
        self._watched: list[tuple[str, object, list[Any]]] = []
        waiting = list(named)
        for name, thing in waiting:
            if type(thing) in _PLAIN or id(thing) in self._things:
                continue
            self._things[id(thing)] = thing
            if (parts := _parts(thing)) is not None:
                if type(thing) not in (tuple, frozenset):
                    self._watched.append((name, thing, parts))
                waiting += [(name, part) for part in parts if type(part) not in _PLAIN]
            waiting += _named_by(thing, name)

    def __contains__(self, thing: object) -> bool:
        return id(thing) in self._things

    def changed(self) -> str:
        """The name of something that is not as it was, or else empty."""
        for name, thing, before in self._watched:
            if list(map(id, _parts(thing) or ())) != list(map(id, before)):
                return name
        return ""


class _Global:
    """One global name, which a helper could point at something else."""

    def __init__(self, names: dict[str, Any], name: str) -> None:
        self.names, self.name = names, name


def _parts(thing: Any) -> list[Any] | None:
    if isinstance(thing, _Global):
        return [thing.names.get(thing.name)]
    if isinstance(thing, dict):
        return [*thing, *thing.values()]
    if isinstance(thing, list | tuple | set | frozenset | deque):
        return list(thing)
    if isinstance(thing, CellType):
        with suppress(ValueError):  # it is empty
            return [thing.cell_contents]
    if isinstance(thing, type):
        own = vars(thing).items() if is_users(thing) else ()
        return [value for name, value in own if name != "__slotnames__"]  # copying adds that
    if isinstance(thing, SimpleNamespace) or is_users(type(thing)):
        slots = (getattr(thing, name, None) for name in getattr(thing, "__slots__", ()))
        return [type(thing), *getattr(thing, "__dict__", {}).values(), *slots]
    return None


def _named_by(thing: Any, name: str) -> list[tuple[str, object]]:
    if isinstance(thing, partial):
        return [(name, part) for part in (thing.func, *thing.args)] + list(thing.keywords.items())
    if isinstance(thing, MethodType):
        return [(name, thing.__self__), (name, thing.__func__)]
    if is_state(thing) or (isinstance(thing, FunctionType) and not is_users(thing)):
        return [(name, body_of(thing))]
    if not isinstance(thing, FunctionType):
        return []
    code, names = thing.__code__, thing.__globals__
    used = dict.fromkeys(each for inner in codes_in(code) for each in inner.co_names)
    taken = reversed(code.co_varnames[: code.co_argcount])
    keywords: Mapping[str, Any] = thing.__kwdefaults__ or {}
    return [
        *((each, _Global(names, each)) for each in used if each in names),
        *zip(code.co_freevars, thing.__closure__ or (), strict=True),
        *zip(taken, reversed(thing.__defaults__ or ()), strict=False),
        *keywords.items(),
    ]
