"""What the user has said about how a file is to be read."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, unknown
from oddsmith.rolls.cells import Face, plain
from oddsmith.rolls.dice import Honest, honest_die

Names = str | int | Iterable[str | int] | None
Dice = str | Die | Mapping[Any, str | Die] | Iterable[str | Die | Mapping[Any, str | Die]] | None

Ways = str | Mapping[str, str] | Iterable[str | Mapping[str, str]] | None

GROUPINGS = ("player", "column", "row", "nothing")  # what `by` takes besides a column's name

# `Red=d6`. Notation has equals signs of its own, but none is followed by a whole die.
_DIE_FOR = re.compile(r"([^;]*[^;<>!=\s])\s*=\s*(\d*d[\dF%\[][^;]*|coin|tens|\d+-[-\d]+)", re.I)
_WAY_FOR = re.compile(r"(.+)=(\w+)")


@dataclass(frozen=True)
class ReadOptions:
    """Names are as they were typed. `dice` has the die of a column, a result, a sheet or a file,
    and `ways` how to read the numbers of a sheet or a file, each by its name."""

    die: Honest | None = None
    dice: Mapping[str, Honest] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    faces: tuple[str, ...] = ()
    read_as: str | None = None
    ways: Mapping[str, str] = field(default_factory=dict)

    def plus(
        self,
        die: Dice = None,
        column: Names = None,
        by: Names = None,
        ignore: Names = None,
        faces: Names = None,
        read_as: Ways = None,
    ) -> "ReadOptions":
        """These options and some more, which are given as to `fair`."""
        dice = {name: honest_die(one) for name, one in _by_name("die", die, _DIE_FOR).items()}
        ways = _by_name("read_as", read_as, _WAY_FOR)
        for way in (way for way in ways.values() if way not in ("rolls", "counts")):
            raise unknown("way to read numbers", way, ["rolls", "counts"], option="read_as")
        return replace(
            self,
            die=dice.pop("", self.die),
            dice={**self.dice, **dice},
            columns=self.columns + _names(column),
            by=self.by + _names(by),
            ignore=self.ignore + _names(ignore),
            faces=self.faces + _names(faces),
            read_as=ways.pop("", self.read_as),
            ways={**self.ways, **ways},
        )

    def within(self, part: str) -> "ReadOptions":
        """The options for one sheet or file."""
        ways = (way for name, way in self.ways.items() if plain(name) == plain(part))
        return replace(self, die=self.die_for([part]), read_as=next(ways, self.read_as))

    def choosing(self, chosen: Iterable[Option]) -> "ReadOptions":
        keywords: dict[str, Any] = {option.name: option.value for option in chosen}
        return self.plus(**keywords)

    def die_for(self, names: Iterable[str]) -> Honest | None:
        known = {plain(name) for name in names}
        return next((die for name, die in self.dice.items() if plain(name) in known), self.die)

    def groups_by(self, grouping: str) -> bool:
        return grouping in map(plain, self.by)

    @property
    def known_faces(self) -> tuple[Face, ...]:
        return tuple(self.die.die.weights) if self.die else ()

    @property
    def sides(self) -> int | None:
        return len(self.die.die.weights) if self.die else None


def _names(given: Names) -> tuple[str, ...]:
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(str(name) for name in several if name not in (None, ""))


def _by_name(keyword: str, given: Any, named: re.Pattern[str]) -> dict[str, Any]:
    """Each value by the name that it is for, which is "" for the value for all the rest."""
    values: dict[str, Any] = {}
    for one in given if isinstance(given, list | tuple) else [] if given is None else [given]:
        pair = named.fullmatch(one.strip()) if isinstance(one, str) else None
        pairs = one if isinstance(one, Mapping) else {pair[1]: pair[2]} if pair else {"": one}
        for name, value in pairs.items():
            if str(name) in values:
                each = Option(keyword, {"NAME": value})
                raise OddsmithError(
                    f"{Option(keyword)} is given twice{f' for {name}' * bool(name)}. For one part"
                    f" of a file, write {each}.",
                    option=keyword,
                )
            values[str(name)] = value
    return values
