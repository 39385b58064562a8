"""Dice with several kinds of symbol on a face, added by packing each face into one integer."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import comb, prod
from typing import Any

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution.ways import Ways, Weights, with_unknown_tail
from oddsmith.errors import OddsmithError, quoted


class Symbols(tuple[tuple[str, int], ...]):
    """How many of each symbol show: `face["hit"]` is 0 if there are none."""

    __slots__ = ()

    def __getitem__(self, name: Any) -> Any:
        return dict(self).get(name, 0) if isinstance(name, str) else super().__getitem__(name)

    def __repr__(self) -> str:
        return ", ".join(f"{count} {name}" for name, count in self) or "blank"


def as_symbols(face: object) -> Symbols:
    """From text such as `"hit hit surge"`, a list of names, or a mapping of names to counts."""
    names = face.replace(",", " ").split() if isinstance(face, str) else face
    if isinstance(names, Symbols):
        return names
    if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
        names = Counter(names)
    if isinstance(names, Mapping) and all(
        isinstance(name, str) and isinstance(count, int) for name, count in names.items()
    ):
        return Symbols(sorted((name, int(count)) for name, count in names.items() if count))
    raise OddsmithError(
        f'A face of symbols is written like "hit hit surge" or {{"hit": 2}}, not {quoted(face)}.'
    )


def shows_symbols(ways: Ways) -> bool:
    return all(isinstance(face, Symbols) for face in ways.weights)


def add_symbol_dice(groups: Sequence[tuple[Ways, int]]) -> Ways:
    """The total of so many of each die. Dice that share no symbol are combined only at the end."""
    weights: Weights = {(): 1}
    total = prod(ways.total**count for ways, count in _affordable(groups))
    for names, family in _families(groups):
        added = _add_family(sorted(names), family).items()
        pairs = len(weights) * len(added)
        afford("Adding these symbols", outcomes=pairs, bits=total.bit_length(), steps=10 * pairs)
        weights = {a + b: v * w for a, v in weights.items() for b, w in added}
    faces = map(Symbols, map(sorted, weights))
    return with_unknown_tail(dict(zip(faces, weights.values(), strict=True)), total)


def _affordable(groups: Sequence[tuple[Ways, int]]) -> Sequence[tuple[Ways, int]]:
    dice = sum(count for _, count in groups)
    afford("Adding these symbols", steps=dice * dice)
    return groups


def _families(
    groups: Iterable[tuple[Ways, int]],
) -> list[tuple[set[str], list[tuple[Ways, int]]]]:
    families: list[tuple[set[str], list[tuple[Ways, int]]]] = []
    for ways, count in groups:
        names, members = {name for name, _ in chain(*ways.weights)}, [(ways, count)]
        for family in [family for family in families if family[0] & names]:
            families.remove(family)
            names, members = names | family[0], family[1] + members
        families.append((names, members))
    return families


def _add_family(names: list[str], groups: list[tuple[Ways, int]]) -> Weights:
    """Each name has a digit of its own in the packed integer, wide enough never to carry."""
    ranges = [_range_of(name, groups) for name in names]
    units = {name: prod(map(len, ranges[at + 1 :])) for at, name in enumerate(names)}
    _afford_family(groups, prod(map(len, ranges)))
    totals = {-sum(units[name] * span.start for name, span in zip(names, ranges, strict=True)): 1}
    for ways, count in groups:
        faces = [(sum(units[name] * n for name, n in f), w) for f, w in ways.weights.items()]
        for _ in range(count):
            totals = _add_die(totals, faces)
    keys = sorted(totals)
    digits = [
        [pairs[key // units[name] % len(span)] for key in keys]
        for name, span in zip(names, ranges, strict=True)
        for pairs in [[(name, n) if n else None for n in span]]
    ]
    shown = [tuple(filter(None, pairs)) for pairs in zip(*digits, strict=True)] or [()]
    return dict(zip(shown, map(totals.__getitem__, keys), strict=True))


def _range_of(name: str, groups: list[tuple[Ways, int]]) -> range:
    counts = [([0, *(face[name] for face in ways.weights)], n) for ways, n in groups]
    return range(sum(min(c) * n for c, n in counts), sum(max(c) * n for c, n in counts) + 1)


def _afford_family(groups: list[tuple[Ways, int]], box: int) -> None:
    size = min(box, prod(comb(count + len(ways.weights) - 1, count) for ways, count in groups))
    bits = sum(ways.bits * count for ways, count in groups)
    passes = sum(len(ways.weights) * count for ways, count in groups) - len(groups[0][0].weights)
    afford("Adding these symbols", steps=size * passes * effort(bits) // 4)


def _add_die(totals: dict[int, int], faces: list[tuple[int, int]]) -> dict[int, int]:
    added: dict[int, int] = {}
    so_far = added.get
    for face, weight in faces:
        for key, ways in totals.items():
            added[key + face] = so_far(key + face, 0) + ways * weight
    return added
