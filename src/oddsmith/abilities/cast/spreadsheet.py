"""A cast from a spreadsheet, with a row for each ability. It is data, and is never run as code."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from oddsmith.abilities.cast.ability import Ability
from oddsmith.abilities.cast.formula_rules import NAMES, formula_ability
from oddsmith.abilities.cast.names import plain_name
from oddsmith.abilities.cast.spreadsheet_layout import COLUMNS, Cells, rows_in
from oddsmith.abilities.cast.template_rules import own_dice
from oddsmith.abilities.cast.templates import (
    PARAMETERS,
    SPELLINGS,
    TEMPLATES,
    Template,
    template_in,
)
from oddsmith.abilities.model.base_roll import whole_die
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, TextError, quoted, unknown
from oddsmith.notation import formulas
from oddsmith.report.words import listing
from oddsmith.sheets.source import Source

__all__ = ["COLUMNS", "ability_of", "read_roster", "rows_of"]

_YES = ("yes", "y", "true", "1", "x", "✓", "✔")
_NO = ("no", "n", "false", "0")
_SUMMARIES = ("total", "totals", "grand_total", "sum", "average", "mean")
_KEY = re.compile(r"\b([a-z][a-z_]*) ?[=:]", re.IGNORECASE)
_FACT = re.compile(rf"\b({'|'.join(NAMES)})\b", re.IGNORECASE)
_NO_NAME = "The ability has no name. Give it one, with a letter or a digit in it."


@dataclass
class Roster:
    """The abilities read so far, how each row was read, and what was passed over."""

    abilities: dict[str, Ability] = field(default_factory=dict)
    readings: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_roster(source: Source, dialect: str | None) -> Roster:
    roster = Roster()
    for place, cells in rows_in(source, roster.notes):
        try:
            _add(roster, cells, place, dialect)
        except OddsmithError as error:
            raise error.saying(f"{place}: {error.problem}") from None
    if not roster.abilities:
        raise _empty(source)
    return roster


def rows_of(source: Source, notes: list[str] | None = None) -> list[list[str]]:
    """The sheet as text under `COLUMNS`, for an editor. Mistakes in it are kept, to be mended.

    What is passed over is added to `notes`.
    """
    notes, rows = [] if notes is None else notes, []
    for place, cells in rows_in(source, notes):
        if cells.keys() - {"name"}:
            rows.append(_tidied(cells))
        else:
            notes += _skipped(place, cells)
    if not rows:
        raise _empty(source)
    return rows


def ability_of(
    name: str,
    rule: str,
    parameters: Mapping[str, str],
    outermost: bool = False,
    dialect: str | None = None,
) -> Ability:
    """One row, given as values. An error's `option` is the parameter at fault, `name` or `rule`."""
    if not plain_name(name):
        raise OddsmithError(_NO_NAME, option="name")
    given = [f"{key}={value}" for key, value in parameters.items() if str(value).strip()]
    cells = {
        "rule": [rule.strip()],
        "parameters": given,
        "outermost": ["yes" if outermost else "no"],
    }
    try:
        return _ability(plain_name(name), cells, dialect)[0]
    except OddsmithError as error:
        error.option = error.option or "rule"
        raise


def _skipped(place: str, cells: Cells) -> list[str]:
    return [f"{place} was skipped: {quoted(name)} has no rule." for name in cells.get("name", [])]


def _tidied(cells: Cells) -> list[str]:
    name, rule, outermost = (" ".join(cells.get(key, [])) for key in COLUMNS if key != "parameters")
    template, inline = template_in(rule) or (None, "")
    apart = [f"{key}={cell}" for key in cells if key in PARAMETERS for cell in cells[key]]
    parameters = [inline, *cells.get("parameters", []), *apart, *cells.get("overflow", [])]
    answer = {**dict.fromkeys(_YES, "yes"), **dict.fromkeys(_NO, "")}.get(
        outermost.casefold(), outermost
    )
    return [name, template.name if template else rule, "; ".join(filter(None, parameters)), answer]


def _empty(source: Source) -> OddsmithError:
    return OddsmithError(
        f"There are no abilities in {source.name}. It needs a header row of name, rule and"
        " parameters, then a row for each ability. For one to copy, run: oddsmith example"
    )


def _add(roster: Roster, cells: Cells, place: str, dialect: str | None) -> None:
    if "rule" not in cells:
        is_total = plain_name(cells.get("name", [""])[0]) in _SUMMARIES
        if set(cells) - {"name"} and not is_total:
            raise OddsmithError("There is no rule. Give dice notation or the name of a template.")
        roster.notes += _skipped(place, cells)
        return
    if not (name := plain_name(cells.get("name", [""])[0])):
        raise OddsmithError(_NO_NAME)
    if name in roster.abilities:
        raise OddsmithError(f"There is already an ability called {name}. Rename one of them.")
    if len(cells["rule"]) > 1:
        rules = listing(map(quoted, cells["rule"]))
        raise OddsmithError(f"{name} has more than one rule: {rules}. Keep one.")
    if spilt := cells.get("overflow"):
        raise OddsmithError(
            f"{quoted(spilt[0])} is in a column with no header. Put quotation marks round a cell"
            " that holds commas or semicolons, or give the column a header."
        )
    ability, roster.readings[name] = _ability(name, cells, dialect)
    roster.abilities[name] = replace(ability, row=place)


def _ability(name: str, cells: Cells, dialect: str | None) -> tuple[Ability, str]:
    [rule] = cells["rule"]
    template, inline = template_in(rule) or (None, "")
    given = _parameters(cells, inline, template)
    outermost = _yes(given.pop("outermost", "no"))
    on_top = "; nothing may go on top" if outermost else ""
    if template is None and _has_names(rule, given, dialect):
        ability = formula_ability(name, rule, given, outermost)
        shown = "".join(f"; {key}={value}" for key, value in ability.values.items())
        return ability, f"moves {rule}{shown}{on_top}"
    if template is None:
        dice = _dice(rule, given, dialect)
        ability = Ability(
            own_dice, name, None, outermost, {"dice": dice}, {"dice": whole_die}, in_sheet=True
        )
        return ability, f"moves {rule} in place of the usual roll{on_top}"
    values = _with_defaults(template, given)
    shown = "; ".join(f"{key}={value}" for key, value in values.items())
    return template.filled(name, values, outermost), f"{template.name}: {shown}{on_top}"


def _parameters(cells: Cells, inline: str, template: Template | None) -> dict[str, str]:
    texts = [text for text in (inline, *cells.get("parameters", [])) if text]
    pairs = [pair for text in texts for pair in _pairs(text, template)]
    pairs += [
        (key, cell) for key in cells if key in (*PARAMETERS, "outermost") for cell in cells[key]
    ]
    given: dict[str, str] = {}
    for key, value in pairs:
        if given.setdefault(key, value) != value:
            both = f"{quoted(given[key])} and {quoted(value)}"
            raise OddsmithError(f"{key} is given twice, as {both}. Keep one.")
    return given


def _pairs(text: str, template: Template | None) -> Iterator[tuple[str, str]]:
    bare, *parts = _KEY.split(text)
    if bare.strip(" ,;"):
        if (
            template is None
            or template.name not in ("add bonus", "pick one", "catch up", "push rival")
            or parts
        ):
            first = template.parameters[0] if template else None
            example = f"{first.name}={first.example}" if first else "name=value"
            raise OddsmithError(f"Write parameters like {example}, not {quoted(text)}.")
        yield template.parameters[0].name, bare
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        yield key.casefold(), value.strip(" ,;")


def _with_defaults(template: Template, given: dict[str, str]) -> dict[str, str]:
    names = [parameter.name for parameter in template.parameters]
    for key in given:
        if key not in names:
            raise unknown("parameter", key, names, f"the template {quoted(template.name)}", key)
    values = {}
    for parameter in template.parameters:
        if (value := given.get(parameter.name, parameter.default)) is None:
            raise OddsmithError(
                f"The template {quoted(template.name)} needs {parameter.name}, {parameter.help}."
                f" Add it, like {parameter.name}={parameter.example}.",
                option=parameter.name,
            )
        values[parameter.name] = value
    return values


def _has_names(rule: str, given: dict[str, str], dialect: str | None) -> bool:
    """Whether the rule is notation with facts or parameters in it, and not a misspelt template."""
    try:
        names = {name.casefold() for name in formulas.parameters(rule, names=[*NAMES, *given])}
    except TextError:
        if _FACT.search(rule) and not get_close_matches(plain_name(rule[:40]), SPELLINGS):
            with suppress(OddsmithError):  # a line for a chat bot, such as "roll 2d6"
                whole_die(rule, dialect)
                return False
            raise
        return False
    return bool(names & {*NAMES, *given}) or bool(names and re.search(r"[-+*/<>=\d]", rule))


def _dice(rule: str, given: dict[str, str], dialect: str | None) -> Die:
    if re.fullmatch(r"[-+−] ?\d+", rule):
        raise OddsmithError(
            f"{quoted(rule)} could be a bonus or the whole move. For a bonus, use the rule"
            f" 'add bonus' with bonus={rule}. For the whole move, write it in brackets."
        )
    try:
        die = whole_die(rule, dialect)
    except TextError:
        if re.search(r"\d", rule) and not get_close_matches(plain_name(rule[:40]), SPELLINGS):
            raise
        raise unknown("template", rule, [*TEMPLATES, "dice notation such as 2d4"]) from None
    if given:
        raise OddsmithError(
            f"Dice notation takes no parameters, but the row gives {listing(given)}. Clear them,"
            " or name a template."
        )
    return die


def _yes(cell: str) -> bool:
    if cell.casefold() not in _YES + _NO:
        hint = " If it is a parameter, put quotation marks round them all." if "=" in cell else ""
        raise OddsmithError(f"outermost must be yes or no, not {quoted(cell)}.{hint}")
    return cell.casefold() in _YES
