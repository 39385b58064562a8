"""The form that every pool is brought to: a mixture of line-ups of independent dice."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from math import comb
from typing import NamedTuple, TypeAlias, TypeVar

from oddsmith.dice.cost import afford
from oddsmith.dice.distribution.ways import Ways

_CASE_STEPS = 400  # what it takes to make one line-up and work out its chance
_CASE_OUTCOMES = 4  # and how many outcomes would fit in its memory


class DieKind(NamedTuple):
    """What a die shows now, and what a fresh roll of it would show.

    Cards have no fresh roll. Those that leave the same `deck` are drawn without replacement, and
    their weights are numbers of copies.
    """

    shown: Ways
    fresh: Ways | None
    deck: object = None

    def draws(self, weight: int, count: int) -> int:
        """The ways for `count` of these to fall among faces of this much weight."""
        return comb(weight, count) if self.deck else weight**count


Groups: TypeAlias = tuple[tuple[DieKind, int], ...]


class Lineup(NamedTuple):
    """So many dice of each kind, less the lowest few and the highest few."""

    groups: Groups
    low: int = 0
    high: int = 0

    @property
    def kept(self) -> int:
        return sum(count for _, count in self.groups) - self.low - self.high

    @property
    def is_cut(self) -> bool:
        return bool(self.low or self.high)


# The chances add up to less than 1 by what endless explosions leave out.
Mix: TypeAlias = dict[Lineup, Fraction | int]
Cases: TypeAlias = Iterable[tuple[Lineup, Fraction | int]]
Case = TypeVar("Case")


def lined_up(groups: Iterable[tuple[DieKind, int]]) -> Lineup:
    counts: dict[DieKind, int] = {}
    for kind, count in groups:
        if count:
            counts[kind] = counts.get(kind, 0) + count
    return Lineup(tuple(counts.items()))


def labelled(lineup: Lineup, dice: list[Ways | None]) -> Lineup:
    """Each face paired with the place in `dice` of the die that shows it, which settles ties."""
    groups = []
    for kind, count in lineup.groups:
        place = dice.index(kind.fresh)
        faces = {(face, place): weight for face, weight in kind.shown.weights.items()}
        shown = Ways(faces, kind.shown.total, kind.shown.tail)
        groups.append((kind._replace(shown=shown), count))
    return lineup._replace(groups=tuple(groups))


def fresh_dice(lineups: Iterable[Lineup]) -> list[Ways | None]:
    """The different dice that these were rolled with, the smallest first."""
    dice = dict.fromkeys(kind.fresh for lineup in lineups for kind, _ in lineup.groups)
    return sorted(dice, key=lambda die: len(die.weights) if die else 0)


def joined(mixes: Iterable[Mix]) -> Mix:
    def join(left: Mix, right: Mix) -> Mix:
        afford_cases(len(left) * len(right))
        pairs = ((a, b) for a in left.items() for b in right.items())
        return gathered((lined_up(a.groups + b.groups), p * q) for (a, p), (b, q) in pairs)

    return reduce(join, list(mixes) or [{Lineup(()): 1}])


def then(mix: Mix, cases: Callable[[Lineup], Cases]) -> Mix:
    return gathered((new, p * q) for old, p in mix.items() for new, q in cases(old))


def gathered(cases: Iterable[tuple[Case, Fraction | int]]) -> dict[Case, Fraction | int]:
    mix: dict[Case, Fraction | int] = {}
    for seen, (lineup, chance) in enumerate(cases, 1):
        mix[lineup] = mix[lineup] + chance if lineup in mix else chance
        if not seen % 1000:
            afford("This pool", outcomes=_CASE_OUTCOMES * len(mix), steps=1000 * _CASE_STEPS)
    return mix


def afford_cases(cases: int) -> None:
    afford("This pool", outcomes=_CASE_OUTCOMES * cases, steps=_CASE_STEPS * cases)
