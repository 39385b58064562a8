"""Lists, sets, dicts and objects by value: frozen into tuples at a stop, and made anew after it.

Each value is split into its contents, which are hashable, and a layout that says how to rebuild
it. Two names for one list stay two names for one list: the second has only the first's number.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Number
from random import Random
from types import CellType, FunctionType, ModuleType
from typing import Any

from oddsmith.dice import Deck, Die, Pool
from oddsmith.rules.branches import identity
from oddsmith.rules.loops.outside import Outside
from oddsmith.rules.loops.reading.source import is_users
from oddsmith.rules.players import Figures
from oddsmith.rules.states import Placeholder

Layout = Any  # None for a value that cannot change, or else a tuple that starts with its kind

SCALARS = frozenset({int, bool, float, str, bytes, type(None), Fraction, Figures, range, Deck, Die})
FLAT_LIST, FLAT_SET = ("list", None), ("set", None)

_FIXED = (Number, Decimal, Enum, Deck, Die, Pool, ModuleType, type, str)
_SORTABLE = frozenset({int, str, tuple})


class UncopiableError(Exception):
    """Its argument is the thing that could not be copied."""


class _Unset:
    def __repr__(self) -> str:
        return "unset"


UNSET = _Unset()  # stands for a variable that has no value yet


class _Kept:
    """A thing that is carried as it is, and compared by a key."""

    def __init__(self, thing: Any, key: Hashable) -> None:
        self.thing, self.key = thing, key

    def __eq__(self, other: object) -> bool:
        return type(other) is _Kept and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def is_fixed(value: Any) -> bool:
    """Whether it can never change, and equals whatever is just like it."""
    kind = type(value)
    if kind in SCALARS or value is UNSET:
        return True
    if isinstance(value, tuple | frozenset):
        return SCALARS.issuperset(map(type, value)) or all(map(is_fixed, value))
    if isinstance(value, _FIXED) or hasattr(kind, "_draws") or kind.__name__ in ("bool", "bool_"):
        return True
    if is_dataclass(value) and kind.__dataclass_params__.frozen and kind.__dataclass_params__.eq:
        return all(f.compare and is_fixed(getattr(value, f.name)) for f in fields(value))
    return False


class Freezer:
    """Freezes the variables of one stop together."""

    def __init__(self, outside: Outside) -> None:
        self._outside = outside
        self._numbers: dict[int, int] = {}
        self._seen: list[Any] = []  # keeps each alive, so that its id is not used again
        self._unmade: set[int] = set()
        self.has_shared = False  # whether anything was met twice

    def freeze(self, value: Any, unordered: Sequence[type] = ()) -> tuple[Any, Layout]:
        """If it is a list or a dict whose kind is in `unordered`, its contents are sorted."""
        kind = type(value)
        if kind is not list and is_fixed(value):
            return value, None
        if (known := id(value)) in self._numbers:
            if known in self._unmade:
                raise UncopiableError(value)
            self.has_shared = True
            return None, ("again", self._numbers[known])
        if value in self._outside or _is_shared_code(value):
            return _Kept(value, known), ("kept",)
        if kind is Placeholder:
            return _Kept(value, identity(value)), ("kept",)
        if kind is tuple:
            contents, layouts = self._each(value)
            return contents, ("tuple", layouts)
        self._numbers[known] = len(self._seen)
        self._seen.append(value)
        if kind is list:
            contents, layouts = self._each(value)
            is_loose = list in unordered and layouts is None
            return in_order(contents) if is_loose else contents, ("list", layouts)
        if kind is set and is_fixed(members := frozenset(value)):
            return members, FLAT_SET
        if kind in (dict, Counter) or (kind is defaultdict and is_fixed(value.default_factory)):
            contents, layouts = self._each(list(value.items()))
            is_loose = dict in unordered and layouts is None
            factory = (value.default_factory,) if kind is defaultdict else ()
            return in_order(contents) if is_loose else contents, ("dict", layouts, kind, factory)
        return self._object(value)

    def _each(self, items: Sequence[Any]) -> tuple[tuple[Any, ...], Layout]:
        if SCALARS.issuperset(map(type, items)) or all(map(is_fixed, items)):
            return tuple(items), None
        contents, layouts = zip(*map(self.freeze, items), strict=True)
        return contents, layouts

    def _object(self, value: Any) -> tuple[Any, Layout]:
        """By the recipe that `copy` and `pickle` follow: make it, and then fill it in."""
        if type(value) is CellType:
            contents, layouts = self._each([value.cell_contents])
            return contents, ("cell", layouts)
        if type(value) is FunctionType and not vars(value) and not value.__kwdefaults__:
            code = _Kept((value.__code__, value.__globals__), id(value.__code__))
            recipe: Any = _function, (value.__defaults__, value.__closure__)
        else:
            code, recipe = None, _recipe(value)
        make, given, filling, items, pairs = (*recipe, None, None, None)[:5]
        self._unmade.add(id(value))
        first, first_layout = self.freeze(given)
        self._unmade.remove(id(value))
        rest, rest_layout = self.freeze((filling, tuple(items or ()), tuple(pairs or ())))
        return (first, rest), ("object", make, code, first_layout, rest_layout)


def _recipe(value: Any) -> Any:
    kind = type(value)
    is_ours = kind.__module__.partition(".")[0] == "oddsmith"
    # The order of a set of objects, and so of its copy, would depend on their addresses.
    if is_ours or isinstance(value, Random | set | frozenset) or kind.__module__ == "itertools":
        raise UncopiableError(value)
    try:
        recipe = value.__reduce_ex__(4)
    except TypeError:
        raise UncopiableError(value) from None
    if not isinstance(recipe, tuple):
        raise UncopiableError(value)
    return recipe


def _is_shared_code(value: Any) -> bool:
    """A function that was not made by the rule: one of Python's, of ours, or of a module."""
    if type(value) is FunctionType:
        return "<locals>" not in value.__qualname__ or not (is_users(value) or vars(value))
    owner = getattr(value, "__self__", value)
    return callable(value) and (owner is None or isinstance(owner, ModuleType))


def _function(code: _Kept, defaults: Any, cells: Any) -> FunctionType:
    text, names = code.thing
    return FunctionType(text, names, None, defaults, cells)


def in_order(contents: Sequence[Any]) -> tuple[Any, ...]:
    """Floats stay as they are, since their sum depends on their order."""
    if _SORTABLE.issuperset(map(type, contents)):
        with suppress(TypeError):
            return tuple(sorted(contents))
    return tuple(contents)


def thawed(layouts: Sequence[Layout], contents: Sequence[Any]) -> list[Any]:
    """New values like those that were frozen, in the same order."""
    made: list[Any] = []
    return [_thaw(layout, each, made) for layout, each in zip(layouts, contents, strict=True)]


def _thaw(layout: Layout, contents: Any, made: list[Any]) -> Any:
    new: Any
    match layout:
        case None:
            return contents
        case "again", number:
            return made[number]
        case ("kept",):
            return contents.thing
        case "tuple", layouts:
            return tuple(_thaw_each(layouts, contents, made))
        case "list", layouts:
            made.append(new := [])
            new += _thaw_each(layouts, contents, made)
        case "set", _:
            made.append(new := set(contents))
        case "dict", layouts, kind, factory:
            made.append(new := kind(*factory))
            dict.update(new, _thaw_each(layouts, contents, made))
        case "cell", layouts:
            made.append(new := CellType())
            (new.cell_contents,) = _thaw_each(layouts, contents, made)
        case _, make, code, first_layout, rest_layout:
            number = len(made)
            made.append(None)
            given = _thaw(first_layout, contents[0], made)
            made[number] = new = make(code, *given) if code else make(*given)
            _fill(new, *_thaw(rest_layout, contents[1], made))
    return new


def _thaw_each(layouts: Layout, contents: Any, made: list[Any]) -> Any:
    if layouts is None:
        return contents
    return [_thaw(layout, each, made) for layout, each in zip(layouts, contents, strict=True)]


def _fill(new: Any, filling: Any, items: Any, pairs: Any) -> None:
    if filling is not None and hasattr(new, "__setstate__"):
        new.__setstate__(filling)
    elif filling is not None:
        named, slots = filling if type(filling) is tuple else (filling, {})
        for name, value in {**(named or {}), **slots}.items():
            object.__setattr__(new, name, value)
    for item in items:
        new.append(item)
    for key, value in pairs:
        new[key] = value
