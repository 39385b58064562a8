"""The same randomizer at another hit rate, for a sweep."""

from fractions import Fraction

from oddsmith.errors import OddsmithError
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.spec import FAMILIES, settings_of


def with_rate(randomizer: Randomizer, rate: Fraction) -> Randomizer | None:
    """None if there is no such thing. A deck keeps its size, so it comes as near as it can."""
    if not randomizer._built_in or randomizer.items:
        return None
    family, settings = settings_of(randomizer)
    changes: dict[str, object] = {"rate": rate}
    if "hits" in settings:
        size = int(settings["hits"]) + int(settings["misses"])
        changes = {"hits": round(rate * size), "misses": size - round(rate * size)}
    elif "size" in settings:
        size = int(settings["size"])
        changes = {"hit": size + 1 - round(rate * size)}
    try:
        return FAMILIES[family].make(**(settings | changes))
    except OddsmithError:
        return None
