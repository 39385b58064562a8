"""Reading a SPEC: `name:arguments`, dice notation, a loot sheet or `FILE.py:name`."""

import copyreg
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple, TypeGuard, cast

from oddsmith.errors import OddsmithError, TextError, quoted, unknown
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.families.bags import bag
from oddsmith.randomizers.families.counters import breaker, capped, dice, entropy, prd
from oddsmith.randomizers.families.custom import from_file
from oddsmith.randomizers.families.decks import deck, split
from oddsmith.randomizers.families.independent import from_roll, from_sheet
from oddsmith.randomizers.families.loot import loot
from oddsmith.randomizers.families.numbered import cards
from oddsmith.randomizers.families.pity import pity
from oddsmith.randomizers.items import NUMBER, SETTING_LIKE, Item
from oddsmith.report.figures import as_whole
from oddsmith.report.words import listing

if TYPE_CHECKING:
    from oddsmith.sheets.source import Location

    Spec = Randomizer | Location


class Family(NamedTuple):
    """The first of `needed` may be given without its name, when it is a rate or a size."""

    make: Callable[..., Randomizer]
    example: str
    needed: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


FAMILIES = {
    "dice": Family(dice, "dice:50%", ("rate",)),
    "deck": Family(deck, "deck:hits=10,misses=10,top=1", ("hits", "misses"), ("top",)),
    "cards": Family(cards, "cards:20,hit=11", ("size", "hit"), ("top",)),
    "split": Family(split, "split:hits=15,misses=5,parts=2", ("hits", "misses", "parts"), ("top",)),
    "bag": Family(bag, "bag:I,O,T,S,Z,J,L"),
    "loot": Family(loot, "loot:sword=1,shield=3"),
    "prd": Family(prd, "prd:25%", ("rate",)),
    "pity": Family(
        pity, "pity:0.6%,soft=74,step=6%,hard=90", ("rate",), ("soft", "step", "hard", "featured")
    ),
    "breaker": Family(breaker, "breaker:50%,longest=4", ("rate", "longest")),
    "entropy": Family(entropy, "entropy:25%", ("rate",)),
    "capped": Family(capped, "capped:50%,longest=9", ("rate", "longest")),
}

_ARGUMENT = re.compile(r'\s*+("(?:[^"\\]|\\.)*+"|[^,="]*+)\s*+(?:=([^,="]*+))?', re.DOTALL)
_RULES = r"\.py(:[^:]*)?$"
_SHEET = r"\.(csv|tsv|txt|xlsx?|xlsm|ods)$"
_DICE = re.compile(r"(?<![A-Za-z])d[\d%\[(F]|\dd[A-Za-z]|\bD\d")
_SWITCH = {"yes": True, "true": True, "no": False, "false": False}


class Argument(NamedTuple):
    """`word` or `word=value`, and where it lies in the SPEC."""

    word: str
    value: str | None
    spec: str
    start: int
    end: int

    def mistake(self, problem: object) -> TextError:
        return TextError(str(problem), self.spec, self.start, self.end)


def read(spec: "Spec") -> Randomizer:
    """The randomizer that a user named. For `FILE.py:name` this runs the file."""
    if isinstance(spec, Randomizer):
        return spec
    if isinstance(spec, str) and _names_a_file(spec, _RULES):
        return from_file(spec)
    if is_sheet(spec):
        return from_sheet(spec)
    return parse(cast(str, spec))


def name_as_given(spec: "Spec") -> str:
    """What a result is called, which for a sheet or a roll is not the randomizer's own name."""
    name = spec if isinstance(spec, str | PathLike) else spec.name
    return str(name).strip()


def is_sheet(spec: object) -> "TypeGuard[Location]":
    if isinstance(spec, str):
        return _names_a_file(spec, _SHEET)
    return isinstance(spec, PathLike) or type(spec).__name__ == "Source"


def is_roll(spec: object) -> TypeGuard[str]:
    """Whether it is dice notation, such as `d20>=11`."""
    if not isinstance(spec, str) or _names_a_file(spec, f"{_RULES}|{_SHEET}"):
        return False
    return bool(_DICE.search(spec)) and not re.match(r"\s*[A-Za-z]+\s*:", spec)


def parse(spec: str) -> Randomizer:
    """A built-in randomizer. This never opens a file or runs code, so any text is safe."""
    if not isinstance(spec, str):
        hint = " Put @randomizer(start=...) above the function." if callable(spec) else ""
        raise OddsmithError(f"Expected a randomizer such as 'dice:50%', not {quoted(spec)}.{hint}")
    if is_roll(spec):
        return from_roll(spec)
    if _names_a_file(spec, f"{_RULES}|{_SHEET}"):
        raise OddsmithError(
            f"{quoted(spec)} names a file, and only built-in randomizers can be used here. They"
            f" are {listing(FAMILIES)}."
        )
    head, _, rest = spec.partition(":")
    name = head.strip().lower()
    if name not in FAMILIES:
        raise _unknown_family(head.strip())
    if not rest.strip():
        raise OddsmithError(f"{name} needs its settings after a colon: {FAMILIES[name].example}.")
    arguments = _arguments(spec, len(head) + 1)
    if name == "bag":
        return _bag(arguments)
    if name == "loot":
        return _loot(arguments)
    return FAMILIES[name].make(**_settings(name, arguments))


# A built-in randomizer is pickled as its SPEC.
copyreg.pickle(Randomizer, lambda randomizer: (parse, (randomizer.name,)))


def settings_of(randomizer: Randomizer) -> tuple[str, dict[str, str]]:
    """The family and settings of a built-in randomizer that hits or misses."""
    family = randomizer.name.partition(":")[0]
    return family, _settings(family, _arguments(randomizer.name, len(family) + 1))


def _names_a_file(spec: str, ending: str) -> bool:
    built_in = spec.partition(":")[0].strip().lower() in FAMILIES
    return not built_in and re.search(ending, spec, re.IGNORECASE) is not None


def _unknown_family(name: str) -> OddsmithError:
    if re.fullmatch(r"[0-9./]{1,20}%?", name):
        return OddsmithError(f"A rate needs a randomizer in front of it, as in dice:{name}.")
    nearest = unknown("randomizer", name, FAMILIES)
    return OddsmithError(
        f"{nearest} Write one like dice:50% or d20>=11, or name your own as FILE.py:name."
    )


def _arguments(spec: str, start: int) -> Iterator[Argument]:
    while found := _ARGUMENT.match(spec, start):
        word, value = found[1].strip(), found[2] and found[2].strip()
        argument = Argument(word, value, spec, found.start(1), found.end())
        if spec[found.end() : found.end() + 1] not in ("", ","):
            problem = 'Expected a comma here. An item with , = or " in it goes in double quotes.'
            raise TextError(problem, spec, found.end())
        if not word or value == "":
            raise argument.mistake("Something is missing here. Fill it in, or take it out.")
        yield argument
        if found.end() == len(spec):
            return
        start = found.end() + 1


def _settings(name: str, arguments: Iterator[Argument]) -> dict[str, str]:
    family = FAMILIES[name]
    known = family.needed + family.optional
    settings: dict[str, str] = {}
    for place, argument in enumerate(arguments):
        key, value = argument.word.lower(), argument.value
        if value is None:
            if place or known[0] not in ("rate", "size"):
                raise argument.mistake(f"Write this as name=value, as in {family.example}.")
            key, value = known[0], argument.word
        if key not in known:
            raise argument.mistake(unknown("setting", argument.word, known, name))
        if key in settings:
            raise argument.mistake(f"{key} is given twice. Keep one.")
        settings[key] = value
    if missing := [key for key in family.needed if key not in settings]:
        raise OddsmithError(f"{name} also needs {listing(missing)}, as in {family.example}.")
    return settings


def _bag(arguments: Iterator[Argument]) -> Randomizer:
    counts: Counter[Item] = Counter()
    repeats = None
    for argument in arguments:
        if not SETTING_LIKE.fullmatch(argument.word):
            item = _item(argument)
            counts[item] += as_whole(argument.value or 1, f"The count of {quoted(item)}")
            continue
        if repeats is not None:
            raise argument.mistake("repeats is given twice. Keep one.")
        repeats = _SWITCH.get((argument.value or "").lower())
        if repeats is None or argument.word.lower().startswith("no"):
            raise argument.mistake(
                "To stop repeats across a refill, write repeats=no. If this is an item, put it in"
                " double quotes."
            )
    return bag(counts, repeats=repeats is not False)


def _loot(arguments: Iterator[Argument]) -> Randomizer:
    weights: dict[Item, object] = {}
    for argument in arguments:
        if (item := _item(argument)) in weights:
            raise argument.mistake(f"{quoted(item)} is given twice. Keep one.")
        weights[item] = argument.value or 1
    return loot(weights)


def _item(argument: Argument) -> Item:
    if not argument.word.startswith('"'):
        if counted := re.fullmatch(r"(.{0,40}\S) ?[*:] ?([0-9]{1,6})", argument.word):
            raise argument.mistake(
                f"For a count, write {counted[1]}={counted[2]}. If this is all one item, put it in"
                " double quotes."
            )
        return int(argument.word) if NUMBER.fullmatch(argument.word) else argument.word
    try:
        return str(json.loads(argument.word, strict=False))
    except ValueError:
        raise argument.mistake("In quotes, write a backslash as \\\\.") from None
