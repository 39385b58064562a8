"""Abilities rated alone, and raced against each other."""

from dataclasses import replace
from typing import Any

from oddsmith.advice import Doubt
from oddsmith.errors import OddsmithError, unknown
from oddsmith.inputs.sweeps import setting_text
from oddsmith.report.data import spreadsheet_text
from oddsmith.web.answers.casts import board_of, board_text, cast_of, cast_text
from oddsmith.web.answers.settings import default_text, named_values, percentiles, sampled, varied
from oddsmith.web.call import ONE_WORKER, Given, LibraryCall, one_sheet, pasted
from oddsmith.web.form import Form, blaming, list_of, plain_number, text_of
from oddsmith.web.layout import Answer

_FITS_OFFERED = 3


def balance(form: Form) -> Answer:
    from oddsmith.abilities.balance import balance

    show, game, cast = form.text("show"), _game(form), _offered_cast(form)
    call = LibraryCall(
        form,
        balance,
        cast,
        **game,
        partner=form.needed("partner") if show == "partner" else None,
        pairs=show == "pairs",
        rivals=form.whole("rivals"),
        big=form.whole("big"),
        target=form.number("target"),
    )
    return call.answer(_doubted(call.run()))


def race(form: Form) -> Answer:
    from oddsmith.abilities.race import race
    from oddsmith.abilities.racing.standings import Fit

    game, cast = _game(form), _offered_cast(form)
    options = {"play": _plays(form), "target": form.text("target"), **sampled(form)}
    call = LibraryCall(form, race, cast, *_teams(form), **game, **options)
    result = call.run()
    tried = result.items[:_FITS_OFFERED] if isinstance(result, Fit) and result.target else ()
    fits = [
        [[name, setting_text(fit.settings[name])] for name in fit.changed]
        for at, fit in enumerate(tried)
        if fit.changed and not (at and fit.outside)  # a runner-up must at least be fair
    ]
    return call.answer(_doubted(result)) | {"fits": fits}


def names(form: Form) -> Answer:
    _offered_cast(form)
    return {"names": form.offers["names"]}


def table(form: Form) -> Answer:
    """A cast's spreadsheet as the rows of the page's editor, and as a file to download."""
    from oddsmith.abilities.cast.spreadsheet import COLUMNS, rows_of

    if isinstance(form.fields.get("cast"), list):
        return {"filename": "cast.csv", "text": cast_text(form)}
    [source, *_] = form.uploads() or [pasted(form.text("cast") or "", "the table").value]
    notes: list[str] = []
    rows = rows_of(source, notes)
    text = spreadsheet_text([COLUMNS, *rows])
    return {"rows": rows, "notes": notes, "filename": "cast.csv", "text": text}


def board(form: Form) -> Answer:
    """The same for a board."""
    from oddsmith.abilities.cast.board_sheet import rows_of

    if "board" in form.fields:
        return {"filename": "board.csv", "text": board_text(form.rows("board", 2, needed=0))}
    rows, doubts = rows_of(one_sheet(form, "board.csv").value)
    return {"rows": rows, "notes": list(map(str, doubts))}


def _doubted(result: Any) -> Any:
    """What could not be solved is left out of the headline, which might have named it."""
    if not (unsolved := getattr(result, "unsolved", None)):
        return result
    first, reason = next(iter(unsolved.items()))
    others = f" and {len(unsolved) - 1:,} more" * (len(unsolved) > 1)
    doubt = Doubt(f"This leaves out {first}{others}, which could not be solved. {reason}")
    return replace(result, doubts=(doubt, *result.doubts))


def _offered_cast(form: Form) -> Given:
    from oddsmith.abilities.cast.loading import load_cast

    given = cast_of(form)
    abilities = load_cast(given.value).abilities
    form.offers["names"] = list(abilities)
    form.offers["dials"] = {
        f"{name}.{key}": default_text(ability.values[key]) if key in ability.values else ""
        for name, ability in abilities.items()
        for key in ability.parameters
    }
    return given


def _game(form: Form) -> dict[str, Any]:
    from oddsmith.abilities.cast.board_sheet import read_track
    from oddsmith.abilities.model.base_roll import whole_die

    length, board, landing = form.count("track"), board_of(form), form.text("landing")
    effects = read_track(length, board and board.value, landing)[0].effects.items()
    spaces = [[at, effect.kind, str(effect), effect.leads_to(at, length)] for at, effect in effects]
    form.offers["track"] = {"length": length, "spaces": spaces}
    if base := form.text("base"):
        with blaming("base"):
            whole_die(base, None)
    typed = {name: text_of(value, "settings") for name, value in form.named("settings").items()}
    fixed = [f"{name}={plain_number(text)}" for name, text in typed.items() if text]
    return {
        "track": length,
        "base": None if base == "d6" else base,
        "board": board,
        "landing": landing,
        "settings": named_values(fixed),
        "sweep": varied(form),
        "percentile": percentiles(form),
        "explain": form.ticked("explain"),
        "workers": ONE_WORKER,
    }


def _teams(form: Form) -> list[str]:
    """Each seat's abilities, from the top down, or text such as `firefly+bane`."""
    from oddsmith.abilities.cast.names import plain_name

    if not isinstance(form.fields.get("teams"), list):
        return form.listed("teams")
    teams = []
    for at, seat in enumerate(form.fields["teams"]):
        members = [text_of(name, "teams") for name in list_of(seat, "teams")]
        if not members or not all(members):
            raise OddsmithError(f"Choose who is in seat {at + 1}.", option=f"teams.{at}")
        teams.append("+".join(map(plain_name, members)))
    return teams


def _plays(form: Form) -> list[str]:
    """One way for all, or one for each seat. Any other text might name a file of code."""
    from oddsmith.abilities.model.styles import AIMS

    ways = [text_of(way, "play") for way in list_of(form.fields.get("play"), "play")]
    for way in filter(None, ways):
        if way not in (*AIMS, "random"):
            raise unknown("way to play", way, (*AIMS, "random"), option="play")
    return [way if len(ways) == 1 else f"{seat}={way}" for seat, way in enumerate(ways, 1) if way]
