"""A randomizer with some of its settings changed, as a sweep needs."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from inspect import signature
from typing import TYPE_CHECKING, Any

from oddsmith.errors import OddsmithError, unknown
from oddsmith.inputs.sweeps import settings_name
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.families.custom import OwnRandomizer
from oddsmith.randomizers.families.independent import from_roll, from_sheet
from oddsmith.randomizers.spec import FAMILIES, is_roll, is_sheet, name_as_given, read, settings_of
from oddsmith.report.figures import as_chance, as_whole

if TYPE_CHECKING:
    from oddsmith.randomizers.spec import Spec


def with_settings(
    spec: "Spec", settings: Mapping[str, Any], inputs: Mapping[str, Sequence[Any]] | None = None
) -> tuple[Randomizer, list[str]]:
    """The randomizer with those of the settings that it has, and the names of all that it has.

    Dice notation takes any of the `inputs` that it names.
    """
    if is_roll(spec):
        from oddsmith.notation.formulas import parameters

        named = [*settings, *(inputs or ())]
        used = {name.casefold(): name for name in parameters(spec, names=named)}
        names = list((used | {n.casefold(): n for n in named if n.casefold() in used}).values())
        return from_roll(spec, _among(settings, names), _among(inputs or {}, names)), names
    if is_sheet(spec):
        return from_sheet(spec, settings), list(settings)
    randomizer = read(spec)
    names = _setting_names(randomizer)
    if not (changes := _among(settings, names)):
        return randomizer, names
    if isinstance(randomizer, OwnRandomizer):
        parts = randomizer._step, randomizer._start, randomizer._inputs
        return OwnRandomizer(randomizer.name, *parts, changes), names
    family, written = settings_of(randomizer)
    if "rate" in changes:
        changes = _at_rate(written | changes, changes.pop("rate")) | changes
    return FAMILIES[family].make(**(written | changes)), names


def adjusted_name(
    spec: "Spec", made: Randomizer, settings: Mapping[str, Any], names: list[str]
) -> str:
    """As it was given, with the settings that it took. A built-in family has them in its SPEC."""
    if not (taken := _among(settings, names)):
        return name_as_given(spec)
    is_family = made._built_in and not (is_roll(spec) or is_sheet(spec))
    return made.name if is_family else f"{name_as_given(spec)} {settings_name(taken)}"


def check_settings(names: Iterable[str], known: Sequence[str], option: str) -> None:
    for name in names:
        if name not in known:
            raise unknown("setting", name, dict.fromkeys(known), option=option)


def with_rate(randomizer: Randomizer, rate: Fraction) -> Randomizer | None:
    """None if there is no such thing."""
    if not randomizer._built_in or randomizer.items:
        return None
    try:
        return with_settings(randomizer, {"rate": rate})[0]
    except OddsmithError:
        return None


def _setting_names(randomizer: Randomizer) -> list[str]:
    if isinstance(randomizer, OwnRandomizer):
        others = list(signature(randomizer._step).parameters)[1:]
        return [name for name in others if name not in randomizer.inputs]
    if randomizer.items:
        return []
    family = FAMILIES[settings_of(randomizer)[0]]
    return list(dict.fromkeys(["rate", *family.needed, *family.optional]))


def _at_rate(settings: Mapping[str, Any], given: object) -> dict[str, Any]:
    """A deck keeps its size, so it comes as near to the rate as it can."""
    rate = as_chance(str(given), "The rate")
    if "hits" in settings:
        size = as_whole(settings["hits"], "hits", 0) + as_whole(settings["misses"], "misses", 0)
        return {"hits": round(rate * size), "misses": size - round(rate * size)}
    if "size" in settings:
        size = as_whole(settings["size"], "The number of cards")
        return {"hit": size + 1 - round(rate * size)}
    return {"rate": rate}


def _among(settings: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name in names}
