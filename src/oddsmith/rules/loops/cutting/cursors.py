"""A `for` loop's place as a value, which can be compared and copied where an iterator cannot.

A cursor is a tuple that starts with its kind. Like Python's own iterators, it sees changes that
are made to a list or a dict while the loop goes through it.
"""

from collections import deque
from collections.abc import ItemsView, Iterator, ValuesView
from itertools import combinations, combinations_with_replacement, permutations, product
from typing import Any

from oddsmith.rules.loops.reading.obstacles import cannot_merge

Cursor = tuple[Any, ...]

# These iterators copied what they were given when they were made.
_SETTLED = (combinations, combinations_with_replacement, permutations, product)
_LAZY = "it goes through items that are made one at a time. Put list(...) round them."


def over(things: Any) -> Cursor:
    if type(things) in (list, deque):
        return "list", things, 0
    if isinstance(things, Iterator | ItemsView | ValuesView) and not isinstance(things, _SETTLED):
        raise cannot_merge(_LAZY, None)
    return "rest", things if type(things) in (range, tuple, str) else tuple(things)


def backwards(things: Any) -> Cursor:
    if type(things) is list:
        return "backwards", things, len(things) - 1
    return over(tuple(reversed(things)))


def round_and_round(things: Any) -> Cursor:
    return "cycle", tuple(things)


def within(mapping: Any, view: str) -> Cursor:
    """For `mapping.items()` and `mapping.values()`."""
    if isinstance(mapping, dict):
        return view, mapping, tuple(mapping)
    return over(tuple(getattr(mapping, view)()))


def numbered(cursor: Cursor, start: int = 0) -> Cursor:
    return "enumerate", cursor, start


def zipped(*cursors: Cursor) -> Cursor:
    return "zip", *cursors


def has_more(cursor: Cursor) -> bool:
    match cursor:
        case "list" | "backwards", things, place:
            return bool(0 <= place < len(things))
        case "enumerate", inner, _:
            return has_more(inner)
        case "zip", *inners:
            return bool(inners) and all(map(has_more, inners))
    return bool(cursor[-1])


def take(cursor: Cursor) -> tuple[Any, Cursor]:
    """The next item, and the cursor after it."""
    match cursor:
        case "rest", things:
            return things[0], ("rest", things[1:])
        case "cycle", things:
            return things[0], ("cycle", things[1:] + things[:1])
        case "list" | "backwards" as kind, things, place:
            return things[place], (kind, things, place + (1 if kind == "list" else -1))
        case "items" | "values" as view, mapping, keys:
            value = mapping[keys[0]]
            return (keys[0], value) if view == "items" else value, (view, mapping, keys[1:])
        case "enumerate", inner, number:
            item, inner = take(inner)
            return (number, item), ("enumerate", inner, number + 1)
    items, inners = zip(*map(take, cursor[1:]), strict=True)
    return items, ("zip", *inners)
