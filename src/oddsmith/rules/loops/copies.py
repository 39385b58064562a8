"""Lists, sets, dicts and objects by value: frozen into tuples at a stop, and made anew after it.

Each value is split into its contents, which are hashable, and a layout that says how to rebuild
it. Two names for one list stay two names for one list: the second has only the first's number.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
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

Layout = Any  # None for a value that cannot change, or else what rebuilds it, with its arguments

SCALARS = frozenset({int, bool, float, str, bytes, type(None), Fraction, Figures, range, Deck, Die})

_FIXED = (Number, Decimal, Enum, Deck, Die, Pool, ModuleType, type, str)
_SORTABLE = frozenset({int, str, tuple})
_DICTS = frozenset({dict, Counter, defaultdict})
_UNUSUAL = frozenset(
    {"__new__", "__slots__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"}
)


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
        return are_fixed(value)
    if isinstance(value, _FIXED) or hasattr(kind, "_draws") or kind.__name__ in ("bool", "bool_"):
        return True
    if is_dataclass(value) and kind.__dataclass_params__.frozen and kind.__dataclass_params__.eq:
        return all(f.compare and is_fixed(getattr(value, f.name)) for f in fields(value))
    return False


def are_fixed(values: Collection[Any]) -> bool:
    return SCALARS.issuperset(map(type, values)) or all(map(is_fixed, values))


class Freezer:
    """Freezes the variables of one stop together."""

    __slots__ = ("_numbers", "_outside", "_seen", "_unmade", "has_shared")

    def __init__(self, outside: Outside) -> None:
        self._outside = outside
        self._numbers: dict[int, int] = {}
        self._seen: list[Any] = []  # keeps each alive, so that its id is not used again
        self._unmade: list[int] = []
        self.has_shared = False  # whether anything was met twice

    def freeze(self, value: Any, unordered: Sequence[type] = ()) -> tuple[Any, Layout]:
        """If it is a list or a dict whose kind is in `unordered`, its contents are sorted."""
        kind: Any = type(value)
        if kind in SCALARS:
            return value, None
        if kind is tuple:
            contents, layouts = self._each(value)
            return contents, layouts and (_a_tuple, layouts)
        if (known := id(value)) in self._numbers:
            if known in self._unmade:
                raise UncopiableError(value)
            self.has_shared = True
            return None, (_again, self._numbers[known])
        is_common = kind is list or kind in _DICTS or _is_record(kind)
        if not is_common and is_fixed(value):
            return value, None
        if value in self._outside or (not is_common and _is_shared_code(value)):
            return _Kept(value, known), (_as_kept,)
        if kind is Placeholder:
            return _Kept(value, identity(value)), (_as_kept,)
        self._numbers[known] = len(self._seen)
        self._seen.append(value)
        if kind is list:
            contents, layouts = self._each(value)
            is_loose = layouts is None and list in unordered
            return in_order(contents) if is_loose else contents, (_a_list, layouts)
        if kind in _DICTS and (kind is not defaultdict or is_fixed(value.default_factory)):
            is_flat = are_fixed(value) and are_fixed(value.values())
            contents, layouts = (
                (tuple(value.items()), None) if is_flat else self._each(value.items())
            )
            factory = (value.default_factory,) if kind is defaultdict else ()
            is_loose = is_flat and dict in unordered
            return in_order(contents) if is_loose else contents, (_a_dict, layouts, kind, factory)
        if _is_record(kind):
            contents, layouts = self._each(vars(value).values())
            return contents, (_a_record, layouts, kind, tuple(vars(value)))
        if kind is set and are_fixed(value):
            return frozenset(value), FLAT_SET
        return self._object(value)

    def _each(self, items: Collection[Any]) -> tuple[tuple[Any, ...], Layout]:
        """The layout is None if none of them can change."""
        if SCALARS.issuperset(map(type, items)):
            return tuple(items), None
        contents, layouts = zip(*map(self.freeze, items), strict=True)
        return contents, layouts if any(layouts) else None

    def _object(self, value: Any) -> tuple[Any, Layout]:
        """By the recipe that `copy` and `pickle` follow: make it, and then fill it in."""
        if type(value) is CellType:
            contents, layouts = self._each([value.cell_contents])
            return contents, (_a_cell, layouts)
        if type(value) is FunctionType and not vars(value) and not value.__kwdefaults__:
            code = _Kept((value.__code__, value.__globals__), id(value.__code__))
            recipe: Any = _function, (value.__defaults__, value.__closure__)
        else:
            code, recipe = None, _recipe(value)
        make, given, filling, items, pairs = (*recipe, None, None, None)[:5]
        self._unmade.append(id(value))
        first, first_layout = self.freeze(given)
        self._unmade.pop()
        rest, rest_layout = self.freeze((filling, tuple(items or ()), tuple(pairs or ())))
        return (first, rest), (_an_object, make, code, first_layout, rest_layout)


@lru_cache(maxsize=256)
def _is_record(kind: type) -> bool:
    """Whether it is a class of the user's whose objects are no more than their attributes."""
    own = [base for base in kind.__mro__ if base is not object]
    is_frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
    is_usual = all(is_users(base) and _UNUSUAL.isdisjoint(vars(base)) for base in own)
    return bool(own) and is_usual and not is_frozen and not hasattr(kind, "_draws")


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


def thawed(layouts: Sequence[Layout], contents: Sequence[Any]) -> Sequence[Any]:
    """New values like those that were frozen, in the same order."""
    return _thaw_each(contents, [], layouts)


def _thaw_each(contents: Sequence[Any], made: list[Any], layouts: Layout) -> Sequence[Any]:
    """`made` has the objects so far, by the numbers that they were frozen with."""
    if layouts is None:
        return contents
    pairs = zip(contents, layouts, strict=True)
    return [layout[0](each, made, *layout[1:]) if layout else each for each, layout in pairs]


def _again(_: None, made: list[Any], number: int) -> Any:
    return made[number]


def _as_kept(contents: _Kept, _: list[Any]) -> Any:
    return contents.thing


def _a_tuple(contents: Any, made: list[Any], layouts: Layout) -> Any:
    return tuple(_thaw_each(contents, made, layouts))


def _a_list(contents: Any, made: list[Any], layouts: Layout) -> Any:
    new: list[Any] = []
    made.append(new)
    new += _thaw_each(contents, made, layouts)
    return new


def _a_set(contents: Any, made: list[Any]) -> Any:
    made.append(new := set(contents))
    return new


def _a_dict(contents: Any, made: list[Any], layouts: Layout, kind: type, factory: Any) -> Any:
    made.append(new := kind(*factory))
    dict.update(new, _thaw_each(contents, made, layouts))
    return new


def _a_record(contents: Any, made: list[Any], layouts: Layout, kind: type, names: Any) -> Any:
    new: Any = object.__new__(kind)
    made.append(new)
    vars(new).update(zip(names, _thaw_each(contents, made, layouts), strict=True))
    return new


def _a_cell(contents: Any, made: list[Any], layouts: Layout) -> Any:
    made.append(new := CellType())
    (new.cell_contents,) = _thaw_each(contents, made, layouts)
    return new


def _an_object(contents: Any, made: list[Any], make: Any, code: Any, *layouts: Layout) -> Any:
    number = len(made)
    made.append(None)
    (given,) = _thaw_each(contents[:1], made, layouts[:1])
    made[number] = new = make(code, *given) if code else make(*given)
    (filling,) = _thaw_each(contents[1:], made, layouts[1:])
    _fill(new, *filling)
    return new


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


FLAT_LIST, FLAT_SET = (_a_list, None), (_a_set,)
