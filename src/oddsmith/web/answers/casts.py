"""A cast and a board from the page's editors, as the library takes them and as spreadsheets."""

from typing import TYPE_CHECKING, Any

from oddsmith.errors import OddsmithError
from oddsmith.report.data import spreadsheet_text
from oddsmith.web.call import Given, pasted
from oddsmith.web.form import Form, named_of, text_of

if TYPE_CHECKING:
    from oddsmith.abilities.cast.ability import Ability


def cast_of(form: Form) -> Given:
    """The editor's abilities if they were sent; else the served file; else a spreadsheet."""
    if not isinstance(form.fields.get("cast"), list):
        if form.served:
            return Given(form.served, form.served)
        if uploads := form.uploads():
            return Given(uploads[0], uploads[0].name)
        return pasted(form.text("cast") or "", "cast.csv")
    if not (rows := cast_rows(form)):
        raise OddsmithError("The cast is empty. Add an ability.", option="cast")
    abilities: dict[str, Ability] = {}
    for at, (name, rule, values, outermost) in enumerate(rows):
        try:
            ability = _ability(name, rule, values, outermost)
            if abilities.setdefault(ability.name, ability) is not ability:
                raise OddsmithError("Another ability has this name. Change one.", option="name")
        except OddsmithError as error:
            box = f"parameters.{error.option}" if error.option in values else error.option
            error.option = f"cast.{at}.{box}".rstrip(".")
            raise error.saying(f"{name or f'Ability {at + 1}'}: {error.problem}") from None
    return Given(abilities, "cast.csv", cast_text(form))


def cast_rows(form: Form) -> list[tuple[str, str, dict[str, str], bool]]:
    def row(given: dict[str, Any]) -> tuple[str, str, dict[str, str], bool]:
        name, rule = (text_of(given.get(key), "cast") for key in ("name", "rule"))
        values = named_of(given.get("parameters"), "cast").items()
        return name, rule, {k: text_of(v, "cast") for k, v in values}, bool(given.get("outermost"))

    return [row(named_of(given, "cast")) for given in form.fields["cast"]]


def cast_text(form: Form) -> str:
    from oddsmith.abilities.cast.spreadsheet import COLUMNS

    rows = [
        [name, rule, "; ".join(f"{k}={v}" for k, v in values.items() if v), "yes" * outermost]
        for name, rule, values, outermost in cast_rows(form)
    ]
    return spreadsheet_text([COLUMNS, *rows])


def board_of(form: Form) -> Given | None:
    if not (rows := form.rows("board", 2)):
        return None
    effects: dict[str, str] = {}
    for spaces, effect in rows:
        if effects.setdefault(spaces, effect) != effect:
            raise OddsmithError(f"Space {spaces} has two effects. Keep one.", option="board")
    return Given(effects, "board.csv", board_text(rows))


def board_text(rows: list[list[str]]) -> str:
    return spreadsheet_text([["space", "effect"], *rows])


def _ability(name: str, rule: str, values: dict[str, str], outermost: bool) -> "Ability":
    from oddsmith.abilities.cast.spreadsheet import ability_of

    if not name:
        raise OddsmithError("Give it a name.", option="name")
    if not rule:
        raise OddsmithError("Say which dice it rolls, such as 2d4.", option="rule")
    return ability_of(name, rule, {key: text for key, text in values.items() if text}, outermost)
