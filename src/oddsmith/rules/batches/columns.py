"""One variable in every row of a batch.

A column is an array of whole numbers or of booleans, or one of the classes here. Anything else is
a constant: the same real value in every row.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass
from functools import lru_cache
from itertools import repeat
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith.rules.batches.store import FIXED, FLAT, LARGEST, TRUTH, WHOLE, Store, UnfitError
from oddsmith.rules.states import Placeholder, Rule, state_key

Column = Any
Ints = NDArray[np.signedinteger[Any]]

WIDEST = 16  # items in a tuple that is held as a column for each
_TUPLE_METHODS = (
    "__bool__",
    "__len__",
    "__iter__",
    "__getitem__",
    "__contains__",
    "count",
    "index",
)


@dataclass(slots=True, eq=False)
class Coded:
    """Any values, by their codes in the store."""

    codes: Ints


@dataclass(slots=True, eq=False)
class Record:
    """Tuples, lists or dataclasses of one length, as a column for each item. No item can change."""

    kind: Any
    items: Sequence[Column]


@dataclass(slots=True, eq=False)
class Onward:
    """Calls to one `@state` function. `terms` are placeholders that hold each scale and shift."""

    rule: Rule
    arguments: Sequence[Column]
    terms: Column


@dataclass(frozen=True, slots=True)
class Unknown:
    """Stands for a variable that is withheld, to see how far a rule gets without it."""

    name: Any
    example: Any = field(compare=False)  # its value in some row
    can_change: bool = field(compare=False)


VARYING = frozenset({np.ndarray, Coded, Record, Onward, Unknown})


def placeholder(rule: Any, values: tuple[Any, ...] = (), like: Placeholder | None = None) -> Any:
    new = Placeholder()
    new.rule, new.values, new.key = rule, values, state_key(values)
    new.scale, new.shift = (1, 0) if like is None else (like.scale, like.shift)
    return new


def take(column: Column, rows: Any) -> Column:
    kind = type(column)
    if kind is np.ndarray:
        return column[rows]
    if kind is Coded:
        return Coded(column.codes[rows])
    return mapped(column, lambda leaf: take(leaf, rows)) if kind in (Record, Onward) else column


def mapped(column: Column, change: Callable[[Column], Column]) -> Column:
    """With each of its `leaves` changed."""
    if type(column) is Record:
        return Record(column.kind, [mapped(item, change) for item in column.items])
    if type(column) is Onward:
        arguments = [mapped(argument, change) for argument in column.arguments]
        return Onward(column.rule, arguments, change(column.terms))
    return change(column)


def leaves(columns: Sequence[Column]) -> Iterator[Column]:
    """The arrays, codes, constants and unknowns that these columns are made of."""
    for column in columns:
        if type(column) is Record:
            yield from leaves(column.items)
        elif type(column) is Onward:
            yield from leaves([*column.arguments, column.terms])
        else:
            yield column


def arrays(columns: Sequence[Column]) -> list[Ints]:
    found = (leaf.codes if type(leaf) is Coded else leaf for leaf in leaves(columns))
    return [leaf for leaf in found if type(leaf) is np.ndarray]


def form(column: Column, store: Store | None = None) -> Any:
    """What columns share when they can be joined. With a store, their constants must agree too."""
    kind = type(column)
    if kind is np.ndarray:
        return bool if column.dtype == bool else int
    if kind is Record:
        return Record, column.kind, *(form(item, store) for item in column.items)
    if kind is Onward:
        return Onward, column.rule, *(form(x, store) for x in (*column.arguments, column.terms))
    if kind is Unknown:
        return column
    if store and kind is not Coded:
        return store.code(column)
    return kind if kind is bool or (kind is int and abs(column) <= LARGEST) else Coded


def join(parts: Sequence[Column], sizes: Sequence[int], store: Store) -> Column:
    """Columns of one form, end to end."""
    first = parts[0]
    if type(first) is Record:
        items = zip(*(part.items for part in parts), strict=True)
        return Record(first.kind, [join(item, sizes, store) for item in items])
    if type(first) is Onward:
        items = zip(*((*part.arguments, part.terms) for part in parts), strict=True)
        *arguments, terms = (join(item, sizes, store) for item in items)
        return Onward(first.rule, arguments, terms)
    is_constant = VARYING.isdisjoint(map(type, parts))
    if type(first) is Unknown or (is_constant and len(set(map(store.code, parts))) == 1):
        return first
    if is_coded := form(first) is Coded:
        parts = [part.codes if type(part) is Coded else store.code(part) for part in parts]
    sized = zip(parts, sizes, strict=True)
    whole = np.concatenate([x if type(x) is np.ndarray else np.full(n, x) for x, n in sized])
    return Coded(whole) if is_coded else whole


def decoded(codes: Ints, store: Store) -> Column:
    """The plainest column that holds these values."""
    if (codes == codes[0]).all():
        return store.values[codes[0]]
    kinds = np.frombuffer(store.kinds, np.int8)[codes]
    if (kind := kinds[0]) in (WHOLE, TRUTH) and (kinds == kind).all():
        numbers = np.frombuffer(store.numbers, np.int64)[codes]
        return numbers.astype(bool) if kind == TRUTH else numbers
    return Coded(codes)


def can_change(column: Column, store: Store) -> bool:
    if type(column) is Coded:
        return bool(np.frombuffer(store.kinds, np.int8)[column.codes].max() > FIXED)
    if type(column) is Unknown:
        return column.can_change
    if type(column) in VARYING:
        return type(column) is Record and column.kind is list
    return store.kinds[store.code(column)] >= FLAT


def column_of(values: Sequence[Any], store: Store, spread: bool = False) -> Column:
    """The column of some arguments. Tuples of numbers get a column an item; with `spread`, all."""
    kind, *others = set(map(type, values))
    if not others and kind in (int, bool):
        with suppress(OverflowError):
            numbers = np.fromiter(values, np.int64 if kind is int else bool, len(values))
            low, high = int(numbers.min()), int(numbers.max())
            if low >= -LARGEST and high <= LARGEST:
                return values[0] if low == high else numbers
    elif not others and (items := _items(kind, values, spread)):
        return Record(kind, [column_of(item, store) for item in items])
    return decoded(np.array(store.codes_of_arguments(values)), store)


def _items(kind: type, values: Sequence[Any], spread: bool) -> list[Sequence[Any]]:
    if names := field_names(kind):
        return [list(map(attrgetter(name), values)) for name in names]
    if not is_sequence(kind) or len(values[0]) > WIDEST or len(set(map(len, values))) > 1:
        return []
    is_numeric = all(type(x) in (int, bool) or is_sequence(type(x)) for x in values[0])
    return transposed(values) if spread or is_numeric else []


def transposed(rows: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
    """`zip(*rows)`, which is slow when the rows are many."""
    return [list(map(itemgetter(at), rows)) for at in range(len(rows[0]))]


def is_sequence(kind: type) -> bool:
    return kind is tuple or kind is list


@lru_cache(maxsize=256)
def field_names(kind: Any) -> tuple[str, ...]:
    """Those of a named tuple or a frozen dataclass that is no more than its fields. Else none."""
    if issubclass(kind, tuple):
        if any(callable(vars(kind).get(name)) for name in _TUPLE_METHODS):
            return ()
        return tuple(vars(kind).get("_fields", ()))
    if not is_dataclass(kind) or hasattr(kind, "__post_init__"):
        return ()
    settings, made = (
        vars(kind).get("__dataclass_params__"),
        getattr(vars(kind).get("__init__"), "__code__", None),
    )
    if not (settings and settings.frozen and made and made.co_filename.startswith("<")):
        return ()
    names = tuple(each.name for each in fields(kind))
    return names if settings.eq and made.co_varnames[1 : made.co_argcount] == names else ()


def real(column: Column, size: int, store: Store) -> list[Any]:
    """The value in each row. What can change is shared, so copy it before a rule has it."""
    kind = type(column)
    if kind is np.ndarray:
        return column.tolist()  # type: ignore[no-any-return]
    if kind is Coded:
        return list(map(store.values.__getitem__, column.codes.tolist()))
    if kind is Record:
        rows = real_rows(column.items, size, store)
        if is_sequence(column.kind):
            return rows if column.kind is tuple else list(map(list, rows))
        return [column.kind(*row) for row in rows]
    if kind is Onward:
        calls, terms = real_rows(column.arguments, size, store), real(column.terms, size, store)
        return list(map(placeholder, repeat(column.rule), calls, terms))
    if kind is Unknown:
        raise UnfitError
    return [column] * size


def example(column: Column, store: Store, row: int = 0) -> Any:
    """The real value in one row."""
    known = mapped(column, lambda leaf: leaf.example if type(leaf) is Unknown else leaf)
    return real(take(known, [row]), 1, store)[0]


def withheld(name: Any, column: Column, store: Store) -> Unknown:
    return Unknown(name, example(column, store), can_change(column, store))


def has_unknown(given: Sequence[Column]) -> bool:
    return Unknown in map(type, leaves(given))


def real_rows(columns: Sequence[Column], size: int, store: Store) -> list[tuple[Any, ...]]:
    return list(zip(*(real(x, size, store) for x in columns), strict=True)) or [()] * size
