"""Independent draws at chances that are written elsewhere: in dice notation or a loot sheet."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from oddsmith.advice import Doubt
from oddsmith.randomizers.definition import Randomizer, doubted
from oddsmith.randomizers.families.counters import dice
from oddsmith.randomizers.families.loot import loot
from oddsmith.randomizers.items import NOTHING, Item, is_number, item_name

if TYPE_CHECKING:
    from oddsmith.sheets.source import Location

# A chance from hundreds of dice has more digits than a rate may, or than a draw could show.
_FINEST = 10**60


def from_roll(text: str, settings: Mapping[str, Any] | None = None) -> Randomizer:
    """A comparison hits or misses, and any other roll deals its results."""
    chances, doubts = roll_chances(text, settings or {})
    if chances.keys() <= {0, 1}:
        return doubted(dice(chances.get(1, Fraction(0)).limit_denominator(_FINEST)), doubts)
    return doubted(loot(chances), doubts)


def roll_chances(
    text: str, settings: Mapping[str, Any]
) -> tuple[dict[Item, Fraction], tuple[Doubt, ...]]:
    from oddsmith.notation import odds

    die = odds(text, **({"settings": settings} if settings else {}))
    total = sum(die.weights.values())
    chances = {
        int(result)
        if isinstance(result, int) or is_number(result)
        else item_name(result): Fraction(weight, total)
        for result, weight in die.weights.items()
    }
    return chances, die.doubts


def from_sheet(location: "Location", settings: Mapping[str, Any] | None = None) -> Randomizer:
    from oddsmith.loot.sheet import read_loot

    sheet = read_loot(location, settings)
    chances = dict.fromkeys(sheet.listed, Fraction(0)) | sheet.item_chances()
    if rest := 1 - sum(chances.values()):
        chances[NOTHING] = Fraction(rest)
    return doubted(loot(chances), sheet.doubts)
