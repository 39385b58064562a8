"""Each question that the page asks, and the library function that answers it.

A feature is imported when it is first asked for, so that a new worker is ready at once.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddsmith.errors import unknown
from oddsmith.report.data import spreadsheet_text
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer, shown

if TYPE_CHECKING:
    from oddsmith.randomizers import Randomizer
    from oddsmith.rolls import Source

QUESTIONS: dict[str, Callable[[Form], Answer]] = {}

_STRIP_DRAWS = 200
_MOST_STRIPS = 6


def answer(form: Form) -> Answer:
    if form.view not in QUESTIONS:
        raise unknown("question", form.view, QUESTIONS)
    return QUESTIONS[form.view](form)


def question(function: Callable[[Form], Answer]) -> Callable[[Form], Answer]:
    QUESTIONS[function.__name__] = function
    return function


@question
def setup(form: Form) -> Answer:
    """What the controls offer."""
    from oddsmith.abilities.cast.templates import TEMPLATES
    from oddsmith.abilities.examples import example_text
    from oddsmith.notation.parse.dialects import DIALECTS
    from oddsmith.randomizers.spec import FAMILIES

    return {
        "dialects": {name: dialect.title for name, dialect in DIALECTS.items()},
        "families": {
            name: {"example": f.example, "needed": f.needed, "optional": f.optional}
            for name, f in FAMILIES.items()
        },
        "templates": {
            name: {
                "help": template.help,
                "parameters": {
                    p.name: {"example": p.example, "help": p.help, "usual": p.default}
                    for p in template.parameters
                },
            }
            for name, template in TEMPLATES.items()
        },
        "cast": table(Form("table", {"cast": example_text("villains.csv")}))["rows"],
        "file": form.served and Path(form.served).name,
    }


@question
def odds(form: Form) -> Answer:
    from oddsmith.notation.compare import compare

    rolls, dialect = form.lines("rolls"), form.text("dialect")
    return shown(compare(rolls, dialect=dialect, explain=form.ticked("explain")), form)


@question
def cards(form: Form) -> Answer:
    from oddsmith.dice.cards.odds import cards

    deck, draw = form.count("deck", "Cards in the deck"), form.count("draw", "Cards drawn", 0)
    return shown(cards(form.lines("kinds"), deck=deck, draw=draw, want=form.lines("want")), form)


@question
def streaks(form: Form) -> Answer:
    from oddsmith.forecast.streaks import streaks
    from oddsmith.randomizers.spec import parse

    randomizers = [parse(spec) for spec in form.lines("specs")]
    run = form.count("run", "Misses in a row")
    hit = form.text("hit") if any(randomizer.items for randomizer in randomizers) else None
    forecasts = streaks(*randomizers, run=run, hit=hit, **_player_base(form))
    return shown(forecasts, form) | _strips(randomizers, run, form)


@question
def tune(form: Form) -> Answer:
    from oddsmith.forecast.tuning.tune import tune
    from oddsmith.randomizers.spec import parse

    rate, run = form.needed("rate", "Hit rate"), form.whole("run", "Misses in a row")
    longest, frustrated = form.whole("longest", "Most misses in a row"), form.text("frustrated")
    ranked = tune(rate, longest=longest, frustrated=frustrated, run=run, **_player_base(form))
    best = [parse(forecast.name) for forecast in ranked.items[:_MOST_STRIPS]]
    return shown(ranked, form) | _strips(best, run or longest or 1, form)


@question
def export(form: Form) -> Answer:
    from oddsmith.randomizers import export
    from oddsmith.randomizers.exports import file_name
    from oddsmith.randomizers.spec import parse

    randomizer, lang = parse(form.needed("specs", "Randomizer")), form.needed("lang", "Language")
    source = export(randomizer, lang, name=form.text("name"), namespace=form.text("namespace"))
    return {"filename": file_name(lang, form.text("name")), "text": source}


@question
def live(form: Form) -> Answer:
    from oddsmith.fairness.live.watch import live

    rolls = form.lines("rolls")
    verdict = live(form.needed("die", "Die"), rolls)
    faces = [[str(face.face), face.count] for face in verdict.faces]
    return shown(verdict, form, charts=bool(rolls)) | {"faces": faces}


@question
def fair(form: Form) -> Answer:
    from oddsmith.fairness.fair import fair

    options: dict[str, Any] = {key: form.text(key) for key in ("die", "column", "read_as")}
    options |= {key: form.ticked(key) for key in ("pool", "explain")}
    options |= {key: text for key in ("alpha", "tolerance") if (text := form.text(key))}
    source = form.source("rolls", "the pasted text")
    return shown(fair(source, by="player" if form.ticked("by") else "die", **options), form)


@question
def plan(form: Form) -> Answer:
    from oddsmith.fairness.plan import plan

    die, bias = form.needed("die", "Die"), (form.text("bias") or "").replace(",", " ").split()
    rolls, alpha = form.whole("rolls", "Rolls"), form.text("alpha") or "5%"
    power = None if rolls and bias else form.text("power")
    return shown(plan(die, bias=bias, rolls=rolls, power=power, alpha=alpha), form)


@question
def sheet(form: Form) -> Answer:
    from oddsmith.fairness.report.tally_sheet import printable
    from oddsmith.fairness.tally_sheet import tally_sheet

    die, rolls = form.needed("die", "Die"), form.whole("rolls", "Rolls")
    page = printable(tally_sheet(die, rolls=rolls, alpha=form.text("alpha") or "5%"))
    return {"filename": "tally-sheet.html", "text": page}


@question
def balance(form: Form) -> Answer:
    from oddsmith.abilities.balance import balance

    show = form.text("show")
    partner = form.needed("partner", "Partners for") if show == "partner" else None
    return shown(balance(_cast(form), partner=partner, pairs=show == "pairs", **_race(form)), form)


@question
def race(form: Form) -> Answer:
    from oddsmith.abilities.race import race

    return shown(race(_cast(form), *form.listed("teams"), **_race(form)), form)


@question
def names(form: Form) -> Answer:
    from oddsmith.abilities.cast.loading import load_cast

    return {"names": load_cast(_cast(form)).names}


@question
def table(form: Form) -> Answer:
    """A cast's spreadsheet as the rows of the page's editor, and as a file to download."""
    from oddsmith.abilities.cast.spreadsheet import COLUMNS, rows_of

    rows = rows_of(form.source("cast", "the table"))
    return {"rows": rows, "filename": "cast.csv", "text": spreadsheet_text([COLUMNS, *rows])}


def _cast(form: Form) -> "str | Source":
    return form.served or form.source("cast", "the table")


def _race(form: Form) -> dict[str, Any]:
    return {"track": form.count("track", "Track"), "base": form.text("base") or "d6", "workers": 1}


def _player_base(form: Form) -> dict[str, Any]:
    hours = {key: form.text(key) for key in ("per_hour", "hours")}
    return {"players": form.whole("players", "Players"), **hours}


def _strips(randomizers: list["Randomizer"], run: int, form: Form) -> Answer:
    """A stretch of each randomizer's real stream, as 1 for a hit and 0 for a miss."""
    from oddsmith.randomizers import Stream

    seed, items = form.whole("seed", "The seed", 0) or 0, form.listed("hit")
    strips = []
    for randomizer in randomizers:
        stream = Stream(randomizer, seed=seed)
        draws = [stream.draw() for _ in range(_STRIP_DRAWS)]
        hits = [str(draw) in items for draw in draws] if randomizer.items else draws
        strips.append({"name": randomizer.name, "draws": "".join("1" if h else "0" for h in hits)})
    return {"strips": strips, "run": run}
