"""Independent draws at chances that are written elsewhere: in dice notation or a loot sheet."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from oddsmith.randomizers.definition import Randomizer, doubted
from oddsmith.randomizers.draw_inputs import declared_inputs
from oddsmith.randomizers.families.counters import dice
from oddsmith.randomizers.families.custom import OwnRandomizer
from oddsmith.randomizers.families.loot import loot
from oddsmith.randomizers.items import NOTHING, Item, item_name

if TYPE_CHECKING:
    from oddsmith.sheets.source import Location

# A chance from hundreds of dice has more digits than a rate may, or than a draw could show.
_FINEST = 10**60


def from_roll(
    text: str,
    settings: Mapping[str, Any] | None = None,
    inputs: Mapping[str, Sequence[Any]] | None = None,
) -> Randomizer:
    """A comparison hits or misses, and any other roll deals its results.

    `inputs` are those of its parameters that change from draw to draw, with their values.
    """
    from oddsmith.notation.compare import compare
    from oddsmith.rules import roll

    def rolled(given: Mapping[str, Any]) -> Any:
        return compare([text], settings={**(settings or {}), **given})[0]

    first = rolled({name: values[0] for name, values in (inputs or {}).items()})
    if inputs:

        def step(state: int, /, **given: Any) -> tuple[object, int]:
            """Every try is a fresh roll, whatever came before."""
            return roll(rolled(given).die), state

        return doubted(OwnRandomizer(text, step, 0, declared_inputs(inputs)), first.doubts)
    total = sum(first.die.weights.values())
    chances = {_as_item(got): Fraction(ways, total) for got, ways in first.die.weights.items()}
    if chances.keys() <= {0, 1}:
        rate = chances.get(1, Fraction(0)).limit_denominator(_FINEST)
        return doubted(dice(rate), first.doubts)
    return doubted(loot(chances), first.doubts)


def _as_item(result: object) -> Item:
    return int(result) if isinstance(result, int) else item_name(result)


def from_sheet(location: "Location", settings: Mapping[str, Any] | None = None) -> Randomizer:
    from oddsmith.loot.sheet import read_loot

    sheet = read_loot(location, settings)
    chances = dict.fromkeys(sheet.listed, Fraction(0)) | sheet.item_chances()
    if rest := 1 - sum(chances.values()):
        chances[NOTHING] = Fraction(rest)
    return doubted(loot(chances), sheet.doubts)
