"""Python values by number, so that a column of them is an array (dictionary encoding)."""

from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from copy import copy
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import chain
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from oddsmith.dice import Deck, Die, Pool
from oddsmith.rules.branches import luck_key
from oddsmith.rules.states import Placeholder

LARGEST = 2**62 - 1  # two such numbers can be added in 64 bits
WHOLE, TRUTH, FIXED, FLAT, NESTED = range(5)  # the last two can change: a list, a list of lists

_OWN_KEY = frozenset({int, str})  # these equal nothing of another type that is used as a key
_BY_VALUE = frozenset({bool, type(None), bytes, Fraction, Deck})
_BY_TEXT = frozenset({float, complex, range, Decimal})  # 0.0 equals -0.0
_MAPPINGS = frozenset({dict, Counter, defaultdict})
_LISTS = frozenset({list, set, deque})


class UnfitError(Exception):
    """The rule does something that a batch cannot follow faithfully."""


class Store:
    """Two values have one code only if no rule could tell them apart, short of using `is`."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.kinds = array("b")
        self.numbers = array("q")  # the value itself, for WHOLE and TRUTH
        self.met: list[int] = []  # the id of each changeable object in the values coded lately
        self._codes: dict[Any, int] = {}
        self._held: dict[int, int] = {}  # by id: the codes of the values that cannot change
        self._lasting: dict[int, Any] = {}
        self._trusting = False

    def code(self, value: Any) -> int:
        met = len(self.met)
        key = value if type(value) in _OWN_KEY else self.key(value)
        if (code := self._codes.get(key)) is None:
            code = self._codes[key] = len(self.values)
            changeable = self.met[met:]
            is_number = type(value) in (int, bool) and -LARGEST <= value <= LARGEST
            self.values.append(self.copy(value) if changeable else value)
            self.numbers.append(value if is_number else 0)
            if changeable:
                self.kinds.append(FLAT if changeable == [id(value)] else NESTED)
            else:
                self.kinds.append(FIXED if not is_number else TRUTH * (type(value) is bool))
                self._held[id(value)] = code
        return code

    def codes(self, values: Sequence[Any]) -> list[int]:
        """Most values have been met before, and those are found without a loop of Python's."""
        is_plain = _OWN_KEY.issuperset(map(type, values))
        found = map(self._codes.get, values) if is_plain else map(self._held.get, map(id, values))
        if None not in (known := list(found)):
            return known  # type: ignore[return-value]
        return [self.code(x) if at is None else at for x, at in zip(values, known, strict=True)]

    def codes_of_arguments(self, values: Any) -> list[int]:
        """Any object among a state's arguments outlasts the call, so the rule may not change it."""
        self._trusting = True
        try:
            return self.codes(values)
        finally:
            self._trusting = False

    def keep(self, value: Any) -> None:
        """Take note of a global or a default, which is never copied."""
        if not isinstance(value, int | str | tuple):
            self._lasting[id(value)] = value
        self.codes_of_arguments([value])

    def key(self, value: Any) -> Any:
        kind = type(value)
        if kind in _OWN_KEY:
            return value
        if kind is tuple:
            return value if _is_own_key(value) else self._tagged(kind, value)
        if kind in _BY_VALUE:
            return kind, value
        if id(value) in self._lasting:
            return id, id(value)
        if kind is frozenset and _OWN_KEY.issuperset(map(type, value)):
            return kind, *value  # in the order that a loop would meet them
        if kind in _LISTS:
            self.met.append(id(value))
            return self._tagged((kind, getattr(value, "maxlen", None)), value)
        if kind in _MAPPINGS:
            self.met.append(id(value))
            return self._tagged((kind, getattr(value, "default_factory", None)), value.items())
        if kind is Placeholder:
            return self._tagged((kind, value.rule), (value.values, value.scale, value.shift))
        if kind in _BY_TEXT and value == value:  # a NaN is found in a list only by its identity
            return kind, repr(value)
        return self._rare_key(kind, value)

    def copy(self, value: Any) -> Any:
        """The same, with nothing in it that a change to the original would reach."""
        kind = type(value)
        if kind in _OWN_KEY or kind in _BY_VALUE or id(value) in self._lasting:
            return value
        if kind is tuple or kind is list:
            return kind(value if _is_own_key(value) else map(self.copy, value))
        if kind in _MAPPINGS:
            new = (
                Counter.__new__(Counter) if kind is Counter else value.copy()
            )  # the first is quick
            is_flat = _OWN_KEY.issuperset(map(type, items := value.values()))
            dict.update(new, value if is_flat else zip(value, map(self.copy, items), strict=True))
            return new
        return copy(value) if kind in _LISTS or _is_open_record(value) else value

    def _tagged(self, tag: Any, items: Any) -> tuple[Any, ...]:
        if _is_own_key(items):
            return tag, *items
        met = len(self.met)
        key = tag, *map(self.key, items)
        if len(self.met) > met and type(items) is deque:
            raise UnfitError
        return key

    def _rare_key(self, kind: Any, value: Any) -> Any:
        if isinstance(value, Die):
            return luck_key(value)
        if isinstance(value, tuple | frozenset) or is_dataclass(kind):
            return self._record_key(kind, value)
        is_shared = isinstance(value, Enum | type | ModuleType | Pool)
        if kind is FunctionType or kind is BuiltinFunctionType:
            owner = getattr(value, "__closure__", None) or getattr(value, "__self__", None)
            is_shared = owner is None or isinstance(owner, ModuleType)
        elif not is_shared and kind.__hash__ not in (None, object.__hash__) and value == value:
            return kind, value  # as equal arguments make one state
        if not (is_shared or self._trusting):
            raise UnfitError
        self._lasting[id(value)] = value
        return id, id(value)

    def _record_key(self, kind: Any, value: Any) -> Any:
        if _is_open_record(value):
            if not kind.__dataclass_params__.eq:
                raise UnfitError
            self.met.append(id(value))
        met = len(self.met)
        parts = [getattr(value, f.name) for f in fields(value)] if is_dataclass(kind) else value
        key = self._tagged(kind, (*parts, *getattr(value, "__dict__", {}).values()))
        if len(self.met) > met:  # `copy` does not look inside these
            raise UnfitError
        return key


def _is_own_key(items: Any) -> bool:
    """Whether they are all whole numbers and text, or all tuples of those."""
    kinds = {*map(type, items)}
    return kinds <= _OWN_KEY or (kinds == {tuple} and _OWN_KEY.issuperset(map(type, chain(*items))))


def _is_open_record(value: Any) -> bool:
    """Whether it is a dataclass that is not frozen."""
    settings = getattr(type(value), "__dataclass_params__", None)
    return settings is not None and not settings.frozen
