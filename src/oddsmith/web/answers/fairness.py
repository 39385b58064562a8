"""Tests of dice: as they are rolled, from a file, and planned beforehand."""

import re
from dataclasses import asdict
from typing import Any

from oddsmith.web.call import Given, LibraryCall, sheets_of
from oddsmith.web.form import Form, blaming, plain_number, text_of
from oddsmith.web.layout import Answer, shown


def live(form: Form) -> Answer:
    from oddsmith.fairness.live.watch import live

    rolls, die = form.lines("rolls"), form.needed("die")
    with blaming("die"):
        verdict = live(die, rolls, **{key: text for key, text in _risks(form).items() if text})
    file = Given(None, "rolls.txt", "\n".join([f"# die: {die}", *rolls, ""]))
    command = LibraryCall(form, live, file, live=True, **_risks(form)).command("fair")
    faces = [[str(face.face), face.count] for face in verdict.faces]
    form.offers.update(die=die, faces=[face for face, _ in faces])
    dice = [[die, verdict.notation]] if rolls and verdict.notation else []
    return shown(verdict, form, charts=bool(rolls)) | command | {"faces": faces, "dice": dice}


def fair(form: Form) -> Answer:
    from oddsmith.fairness.fair import fair

    # As text, "by" is a switch that means by player.
    by = (
        form.lines("by")
        if isinstance(form.fields.get("by"), list)
        else ["player"] * form.ticked("by")
    )
    call = LibraryCall(
        form,
        fair,
        *sheets_of(form, "sheet" if "sheet" in form.fields else "rolls", "rolls.csv"),
        die=_dice(form),
        column=form.lines("column"),
        ignore=form.lines("ignore"),
        faces=form.text("faces"),
        read_as=form.text("read_as"),
        by=by,
        pool=form.ticked("pool"),
        explain=form.ticked("explain"),
        **_risks(form),
    )
    with blaming("sheet"):
        verdicts = call.run()
    form.offers["reading"] = list(map(asdict, verdicts.reading))
    dice = [[verdict.name, verdict.notation] for verdict in verdicts if verdict.notation]
    return call.answer(verdicts) | {"dice": dice}


def plan(form: Form) -> Answer:
    call = _plan(form)
    with blaming("bias" if _biases(form) else "rolls"):
        plans = call.run()
    sizes = dict.fromkeys(each.rolls for each in plans if each.rolls)
    return call.answer(plans) | {"sizes": list(sizes)}


def sheet(form: Form) -> Answer:
    """A tally sheet for as many rolls as the same fields plan."""
    from oddsmith.fairness.report.tally_sheet import printable
    from oddsmith.fairness.tally_sheet import tally_sheet

    rolls = form.whole("rolls") or (_plan(form).run()[0].rolls if _biases(form) else None)
    blank = tally_sheet(form.needed("die"), rolls=rolls, alpha=form.chance("alpha") or "5%")
    return {"filename": "tally-sheet.html", "text": printable(blank)}


def _plan(form: Form) -> LibraryCall:
    from oddsmith.fairness.plan import plan
    from oddsmith.fairness.settings import testable_die

    with blaming("die"):
        testable_die(form.needed("die"))
    bias, rolls = _biases(form), form.whole("rolls")
    power = None if rolls and bias else form.chance("power")
    options = {"bias": bias, "rolls": rolls, "power": power, "alpha": form.chance("alpha")}
    return LibraryCall(form, plan, form.needed("die"), **options)


def _biases(form: Form) -> list[str]:
    """Rows of faces and a factor, or text such as `20x2, 1,3,5x0.9`."""
    if not isinstance(form.fields.get("bias"), list):
        return re.findall(r"[^\s,][^\sx]*(?:x[^\s,]*)?", form.text("bias") or "")
    rows = form.rows("bias", 2)
    return [",".join(re.findall(r"[^,\s]+", faces)) + f"x{plain_number(by)}" for faces, by in rows]


def _dice(form: Form) -> Given | None:
    """The die of every column, and those of particular ones."""
    usual = [die] if (die := form.text("die")) else []
    own = {name: text for name, die in form.named("dice").items() if (text := text_of(die, "dice"))}
    words = [*usual, *(f"{name}={die}" for name, die in own.items())]
    return Given([*usual, *[own] * bool(own)], words) if words else None


def _risks(form: Form) -> dict[str, Any]:
    return {key: form.chance(key) for key in ("alpha", "tolerance")}
