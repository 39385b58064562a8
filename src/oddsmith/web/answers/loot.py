"""The runs that it takes to finish a set."""

from contextlib import suppress
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.web.answers.randomizers import parsed, randomizers_of
from oddsmith.web.answers.settings import percentiles, sampled, varied
from oddsmith.web.call import Given, LibraryCall, one_sheet
from oddsmith.web.form import Form, blaming, plain_number
from oddsmith.web.layout import Answer

_INDEPENDENT = {"yes": Given(True, True), "no": Given(False, False)}


def collect(form: Form) -> Answer:
    from oddsmith.collection.collect import collect

    loot, reading = _loot(form)
    wanted = form.rows("want", 2, needed=1)
    return LibraryCall(
        form,
        collect,
        loot,
        want=[item + f"={plain_number(copies)}" * bool(copies) for item, copies in wanted],
        protect=form.ticked("protect"),
        rolls=form.whole("rolls"),
        runs=list(map(plain_number, form.lines("runs"))),
        players=form.whole("players"),
        price=form.number("price"),
        sweep=varied(form),
        percentile=percentiles(form),
        **reading,
        **sampled(form),
    ).answer()


def _loot(form: Form) -> tuple[Given, dict[str, Any]]:
    """What is rolled, never as text, which `collect` might take for a path; and how to read it."""
    from oddsmith.loot.sheet import read_loot
    from oddsmith.notation import odds

    if form.text("source") == "dice":
        with blaming("dice"):
            return Given(odds(dice := form.needed("dice")), dice), {}
    if form.text("source") == "randomizer":
        spec = randomizers_of(form)[0]
        return spec._replace(value=parsed(spec)), {}
    sheet = one_sheet(form, "loot.csv")
    reading: dict[str, Any] = {k: form.text(k) for k in ("table", "column", "read_as", "rarity")}
    independent = _INDEPENDENT.get(form.text("independent") or "")
    with suppress(OddsmithError):  # `collect` says what is wrong
        read = read_loot(sheet.value, **reading, independent=independent and independent.value)
        form.offers["items"] = read.listed
    return sheet, reading | {"independent": independent}
