"""What can be collected from: a loot sheet, dice, a randomizer, or items with weights."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from os import PathLike
from os.path import isfile
from typing import TYPE_CHECKING, Any

from oddsmith.advice import Doubt, Option
from oddsmith.dice import Die
from oddsmith.dice.outcomes import outcome_text
from oddsmith.errors import OddsmithError
from oddsmith.limits import LOOT_ITEMS
from oddsmith.loot.cells import folded, is_nothing
from oddsmith.loot.sheet import read_loot
from oddsmith.loot.tables import Drop, LootTable
from oddsmith.notation import odds
from oddsmith.sheets.source import Source, load

if TYPE_CHECKING:
    from oddsmith.randomizers.definition import Randomizer

_SHEET = re.compile(r"-|.*\.(csv|tsv|txt|xlsx|xlsm|xls|ods|json)", re.IGNORECASE | re.DOTALL)
_SPEC = re.compile(r"\s*[a-z]{3,}\s*:.*|.*\.py(:\w*)?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Loot:
    """A `table` to roll, or else a `randomizer` with a memory. `groups` are tables' items."""

    name: str
    listed: Sequence[str]
    dropping: Mapping[str, None]
    table: LootTable | None = None
    randomizer: "Randomizer | None" = None
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    doubts: tuple[Doubt, ...] = ()
    is_endless: bool = False


def loot_of(given: Any, reading: Mapping[str, Any]) -> Callable[[Mapping[str, Any]], Loot]:
    """The loot at any settings. `reading` has the options that say how to read a sheet."""
    is_text = isinstance(given, str)
    if isinstance(given, Source | PathLike) or (is_text and _names_a_sheet(given)):
        source = load(given)
        return lambda settings: _sheet(source, settings, reading)
    for option, value in reading.items():
        if value is not None:
            raise OddsmithError(
                f"{Option(option)} is for a loot sheet. Leave it out.", option=option
            )
    if is_text and not _SPEC.fullmatch(given):
        return lambda settings: _faces(given, odds(given, settings=settings))
    if isinstance(given, Die | Mapping | list | tuple):
        loot = _faces("these items", given if isinstance(given, Die) else Die(given))
    else:
        loot = _randomizer(given)

    def fixed(settings: Mapping[str, Any]) -> Loot:
        if settings:
            problem = f"There is nothing to set or sweep in {loot.name}. Change it directly."
            raise OddsmithError(problem, option="settings")
        return loot

    return fixed


def _names_a_sheet(text: str) -> bool:
    return bool(_SHEET.fullmatch(text)) or (isfile(text) and not _SPEC.fullmatch(text))  # noqa: PTH113


def _sheet(source: Source, settings: Mapping[str, Any], reading: Mapping[str, Any]) -> Loot:
    sheet = read_loot(source, settings, **reading)
    groups: dict[str, list[str]] = {}
    for table in sheet.run.tables:
        if table.name:
            groups.setdefault(folded(table.name), []).extend(table.items)
    return Loot(sheet.name, sheet.listed, sheet.run.items, sheet.run, None, groups, sheet.doubts)


def _faces(name: str, die: Die) -> Loot:
    LOOT_ITEMS.check(len(die.weights), f"Collecting {name}")
    chances = {outcome_text(face): Fraction(n, die.total) for face, n in die.weights.items()}
    return _flat(name, chances, is_endless=bool(die.tail))


def _flat(name: str, chances: Mapping[str, Fraction], is_endless: bool = False) -> Loot:
    drops = (Drop(item, p) for item, p in chances.items() if item and p and not is_nothing(item))
    table = LootTable("", tuple(drops))
    return Loot(name, list(table.items), table.items, table, is_endless=is_endless)


def _randomizer(spec: Any) -> Loot:
    from oddsmith.collection.dealt import HIT, chances_without_memory
    from oddsmith.randomizers.spec import read

    randomizer = read(spec)
    if (chances := chances_without_memory(randomizer)) is not None:
        return _flat(randomizer.name, chances)
    items = [str(item) for item in randomizer.items if not is_nothing(str(item))] or [HIT]
    return Loot(randomizer.name, items, dict.fromkeys(items), randomizer=randomizer)
