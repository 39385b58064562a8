"""A loot table: every draw deals an item at its own chance, whatever came before."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate
from math import lcm

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import LOOT_ITEMS
from oddsmith.randomizers.definition import Labels, Randomizer, Workings, rate_text
from oddsmith.randomizers.items import NOTHING, Item, as_item, check_names, item_in_spec
from oddsmith.randomizers.machine import Machine, merged
from oddsmith.randomizers.mechanism import SCALE, Blueprint, Mechanism
from oddsmith.randomizers.thresholds import whole_odds
from oddsmith.report.figures import as_fraction
from oddsmith.report.words import count_of


class Weighted(Mechanism):
    LAST: int
    ITEM_BELOW: tuple[int, ...]

    def draw(self) -> int:
        """Deal the first item whose threshold a random number is below, by binary search."""
        number = self.below(self.ITEM_BELOW[self.LAST])
        low = 0
        high = self.LAST
        while low < high:
            middle = (low + high) // 2
            passed = number >= self.ITEM_BELOW[middle]
            low = middle + 1 if passed else low
            high = high if passed else middle
        return low


def loot(items: Mapping[Item, object]) -> Randomizer:
    """Independent draws from a table that gives each item a weight, or each a chance such as "5%".

    What chances leave over goes to the item "nothing".
    """
    chances = _chances(items)
    whole = lcm(*(chance.denominator for chance in chances.values()))
    scale = whole if whole <= SCALE else 1
    name = "loot:" + ",".join(f"{item_in_spec(item)}={p * scale}" for item, p in chances.items())
    below, _ = whole_odds(list(accumulate(chances.values())))
    blueprint = Blueprint(Weighted, {"LAST": len(chances) - 1, "ITEM_BELOW": tuple(below)})

    def machine(labels: Labels) -> Machine:
        moves = merged((labels[item], (), chance) for item, chance in chances.items() if chance)
        shown = sum((move.chance for move in moves if move.outcome is True), Fraction(0))
        return Machine({(): Fraction(1)}, lambda _: moves, 1, shown)

    words = (
        f"One of {count_of(len(chances), 'item')}, each at its own chance, whatever came before."
    )
    return Randomizer(name, words, Workings(blueprint, machine, 1), tuple(chances))


def _chances(items: object) -> dict[Item, Fraction]:
    if not isinstance(items, Mapping) or not items:
        raise OddsmithError(
            "A loot table gives each item a weight, as in loot({'gem': 1, 'coin': 9}), not"
            f" {quoted(items)}."
        )
    LOOT_ITEMS.check(len(items), "This loot table")
    weights = {as_item(item): _weight(item, given) for item, given in items.items()}
    total = sum(weights.values(), Fraction(0))
    in_percent = [isinstance(given, str) and "%" in given for given in items.values()]
    if any(in_percent) and not all(in_percent):
        raise OddsmithError("Give every item a percentage, or every item a weight, but not a mix.")
    if all(in_percent) and total > 1:
        raise OddsmithError(
            f"These chances add up to {rate_text(total)}, which is over 100%. Lower some, or drop"
            " the % signs to use them as weights."
        )
    if all(in_percent) and total < 1:
        weights[NOTHING], total = weights.get(NOTHING, 0) + 1 - total, Fraction(1)
    if not total:
        raise OddsmithError("Every weight in this loot table is 0. Give one of them more.")
    check_names(weights, "The loot table")
    return {item: weight / total for item, weight in weights.items()}


def _weight(item: Item, given: object) -> Fraction:
    what = f"The weight of {quoted(item)}"
    if (weight := as_fraction(given, what)) < 0:
        raise OddsmithError(f"{what} must be 0 or more, not {quoted(given)}.")
    return weight
