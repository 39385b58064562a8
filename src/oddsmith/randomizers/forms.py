"""The machines that analyses take from a randomizer: of hits and misses, or of what it deals."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.randomizers.definition import Labels, Randomizer
from oddsmith.randomizers.items import Item, item_name
from oddsmith.randomizers.machine import Machine
from oddsmith.report.words import listing

Hit = str | int | Iterable[str | int] | None

_ITEMS_LISTED = 8
_TAKERS = {"target": "cards", "rate": "dice, prd or entropy"}


def machine_of(randomizer: Randomizer, hit: Hit = None) -> Machine:
    """A machine whose outcomes are True and False. `hit` names the items that count as hits."""
    return randomizer._workings.merged(hit_labels(randomizer, hit))


def outcome_machine(randomizer: Randomizer, wanted: Collection[Item] | None = None) -> Machine:
    """A machine whose outcomes are the items dealt, or True and False if there are none.

    Items that are not `wanted` all have the outcome None, which gives a bag far fewer states.
    """
    kept = set(randomizer.items if wanted is None else wanted)
    return randomizer._workings.merged({i: i if i in kept else None for i in randomizer.items})


def machines_at(
    randomizer: Randomizer, labels: Labels, draws: Sequence[Mapping[str, object]]
) -> list[Machine]:
    """A machine for each of some draws' inputs. They all have the same states."""
    if not any(draws) and not randomizer._inputs:
        return [randomizer._workings.merged(labels)] * len(draws)
    settings = [setting_of(randomizer, given) for given in draws]
    varied = randomizer._workings.varied
    assert varied is not None
    return varied(labels, settings)


def setting_of(randomizer: Randomizer, given: Mapping[str, object]) -> int:
    """The one number that stands for a draw's inputs."""
    check_inputs(randomizer, given)
    if dial := randomizer._workings.blueprint.dial:
        return dial.at(dial.notch(given[dial.name]))
    setting = 0
    for one in randomizer._inputs:
        setting = setting * len(one.values) + one.place(given[one.name])
    return setting


def check_inputs(randomizer: Randomizer, names: Collection[str]) -> None:
    """Refuse a draw that is given an input that it does not take, or lacks one that it needs."""
    taken = randomizer.inputs
    stray = [name for name in names if name not in taken]
    if not stray and len(names) >= len(randomizer._inputs):
        return
    call = ", ".join(f"{name}=..." for name in taken)
    fix = f"Use draw({call})" if call else "Use draw() with no arguments"
    if not stray:
        missing = listing(name for name in taken if name not in names)
        raise OddsmithError(f"{quoted(randomizer.name)} needs {missing} for each draw. {fix}.")
    other = f", or change to {_TAKERS[stray[0]]}" if stray[0] in _TAKERS else ""
    raise OddsmithError(
        f"{quoted(randomizer.name)} cannot take a {stray[0]} for each draw. {fix}{other}."
    )


def hit_labels(randomizer: Randomizer, hit: Hit) -> dict[Item, bool]:
    """Whether each item is a hit."""
    hits = hit_items(randomizer, hit)
    return {item: item in hits for item in randomizer.items}


def hit_items(randomizer: Randomizer, hit: Hit) -> frozenset[Item]:
    """The items meant by one name, by names with commas between them, or by a list of either."""
    items = {item_name(item): item for item in randomizer.items}
    if not items:
        return frozenset()
    names = hit_names(hit, items)
    if not names:
        some = ", ".join(list(items)[:_ITEMS_LISTED]) + (", ..." * (len(items) > _ITEMS_LISTED))
        raise OddsmithError(
            f"{quoted(randomizer.name)} deals items ({some}), so say which of them is a hit, as in"
            f" {Option('hit', next(iter(items)))}.",
            option="hit",
        )
    for name in names:
        if name not in items:
            raise unknown("item", name, items, quoted(randomizer.name), option="hit")
    return frozenset(items[name] for name in names)


def hit_names(hit: Hit, known: Collection[str]) -> list[str]:
    """Commas part names, unless the whole is a name that is known."""
    given = hit if isinstance(hit, Iterable) and not isinstance(hit, str) else [hit]
    names: list[str] = []
    for text in (item_name(one) for one in given if one is not None):
        names += [text] if text in known else map(str.strip, text.split(","))
    return names
