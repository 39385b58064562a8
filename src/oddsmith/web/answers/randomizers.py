"""A randomizer from its controls. Text goes only to `parse`, which never opens or runs a file."""

import json
import re
from typing import TYPE_CHECKING, Any

from oddsmith.errors import OddsmithError, unknown
from oddsmith.report.figures import as_chance
from oddsmith.web.answers.served import Served
from oddsmith.web.call import Given
from oddsmith.web.form import Form, blaming, named_of, plain_number, rows_of, text_of

if TYPE_CHECKING:
    from oddsmith.randomizers import Randomizer

_UNNAMED = ("rate", "size")


def randomizers_of(form: Form) -> list[Given]:
    """Each is a SPEC, or a family with its settings. The value of a roll stays text."""
    given = form.fields.get("specs")
    specs: list[Any] = given if isinstance(given, list) else form.lines("specs")
    if not specs:
        raise OddsmithError("Add a randomizer.", option="specs")
    found = []
    for at, spec in enumerate(specs):
        try:
            found.append(_one(form, spec))
        except OddsmithError as error:
            error.option = f"specs.{at}.{error.option}".rstrip(".")
            raise
    return found


def parsed(spec: Given) -> "Randomizer":
    from oddsmith.randomizers.spec import parse

    return parse(spec.value) if isinstance(spec.value, str) else spec.value


def _one(form: Form, given: object) -> Given:
    from oddsmith.randomizers.spec import is_roll, parse

    values = (
        {"family": "written", "text": given} if isinstance(given, str) else named_of(given, "specs")
    )
    if values.get("family") == "served":
        served, name = Served(form), text_of(values.get("own"), "specs")
        return served.pick("randomizer", name, served.randomizers, "own")
    if is_roll(spec := _spec(values)):
        return Given(spec, spec)
    randomizer = parse(spec)
    return Given(randomizer, randomizer.name)


def _spec(values: dict[str, Any]) -> str:
    from oddsmith.randomizers.spec import FAMILIES

    name = text_of(values.get("family"), "specs")
    if name == "written":
        if text := text_of(values.get("text"), "specs"):
            return text
        raise OddsmithError("Write a roll that hits or misses, such as d20>=11.", option="text")
    if name not in FAMILIES:
        raise unknown("randomizer", name, FAMILIES)
    family = FAMILIES[name]
    return f"{name}:" + ",".join(
        _settings(values, family.needed, family.optional) if family.needed else _items(name, values)
    )


def _settings(
    values: dict[str, Any], needed: tuple[str, ...], optional: tuple[str, ...]
) -> list[str]:
    parts = []
    for key in (*needed, *optional):
        value = plain_number(text_of(named_of(values.get("settings"), "specs").get(key), "specs"))
        if re.search('[,="]', value) or (key in needed and not value):
            problem = "Put one number in the marked box." if value else "Fill in the marked box."
            raise OddsmithError(problem, option=f"settings.{key}")
        if key == "rate":
            with blaming("settings.rate"):
                as_chance(value, "The hit rate")
        if value:
            parts.append(value if key in _UNNAMED else f"{key}={value}")
    return parts


def _items(family: str, values: dict[str, Any]) -> list[str]:
    if not (rows := rows_of(values.get("items"), "items", 2, needed=1)):
        raise OddsmithError("Add an item.", option="items")
    parts = [
        (item if item.isdecimal() else json.dumps(item)) + f"={plain_number(amount)}" * bool(amount)
        for item, amount in rows
    ]
    return parts + ["repeats=no"] * bool(family == "bag" and values.get("no_repeats"))
