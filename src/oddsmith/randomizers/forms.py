"""A randomizer as a machine that hits or misses."""

from collections.abc import Iterable

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, unknown
from oddsmith.randomizers.definition import Item, Randomizer
from oddsmith.randomizers.machine import Machine


def machine_of(randomizer: Randomizer, hit: Item | Iterable[Item] | None = None) -> Machine:
    """The merged machine. `hit` names the items of a bag that count as hits."""
    return randomizer._workings.merged(hit_items(randomizer, hit))


def hit_items(randomizer: Randomizer, hit: Item | Iterable[Item] | None) -> frozenset[Item]:
    """The items meant by one name, by names with commas between them, or by a list of either."""
    items = {str(item): item for item in randomizer.items}
    if not items:
        return frozenset()
    given = hit if isinstance(hit, Iterable) and not isinstance(hit, str) else [hit]
    names: list[str] = []
    for text in (str(one) for one in given if one is not None):
        names += [text] if text in items else map(str.strip, text.split(","))
    if not names:
        first = Option("hit", randomizer.items[0])
        raise OddsmithError(f"A bag deals items, so say which is a hit: {first}.", option="hit")
    for name in names:
        if name not in items:
            raise unknown("item", name, items, "the bag")
    return frozenset(items[name] for name in names)
