"""Randomizers: forecast, tuned and exported."""

from typing import TYPE_CHECKING, Any

from oddsmith.web.answers.randomizers import parsed, randomizers_of
from oddsmith.web.answers.settings import percentiles, varied
from oddsmith.web.call import LibraryCall
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer

if TYPE_CHECKING:
    from oddsmith.randomizers import Randomizer

_STRIP_DRAWS = 200
_MOST_STRIPS = 6


def streaks(form: Form) -> Answer:
    from oddsmith.forecast.streaks import streaks

    specs, run, hits = randomizers_of(form), form.whole("run"), form.whole("hits")
    if not run and not hits:
        raise form.missing("run")
    items = [str(item) for spec in specs for item in getattr(spec.value, "items", None) or ()]
    form.offers["items"] = list(dict.fromkeys(items))
    hit, players = form.listed("hit") if items else [], _player_base(form)
    answer = LibraryCall(
        form,
        streaks,
        *specs,
        run=run,
        hit=hit,
        hits=hits,
        price=form.number("price"),
        **players,
        damage=form.text("damage"),
        shortcut=form.ticked("shortcut"),
        sweep=varied(form),
        percentile=percentiles(form),
    ).answer()
    if players["inputs"] or varied(form):
        return answer  # no one stream stands for these
    return answer | _strips(list(map(parsed, specs)), run, hit, form)


def tune(form: Form) -> Answer:
    from oddsmith.forecast.tuning.tune import tune
    from oddsmith.randomizers.spec import parse

    run, longest, players = form.whole("run"), form.whole("longest", 0), _player_base(form)
    goal = {"longest": longest, "frustrated": form.number("frustrated"), "run": run}
    call = LibraryCall(form, tune, form.chance("rate"), **goal, **players)
    ranked = call.run()
    specs = [forecast.name for forecast in ranked.items[:_MOST_STRIPS]]
    strips = {} if players["inputs"] else _strips(list(map(parse, specs)), run or longest, [], form)
    return call.answer(ranked) | strips | {"tuned": specs}


def export(form: Form) -> Answer:
    from oddsmith.randomizers import export
    from oddsmith.randomizers.exports import file_name

    [spec, *_], lang, name = randomizers_of(form), form.needed("lang"), form.text("name")
    namespace = form.text("namespace")
    call = LibraryCall(form, export, spec, lang=lang, name=name, namespace=namespace)
    headline = f"One file, with no dependencies, that draws as {spec.words} does."
    file = {"text": call.run(), "filename": file_name(lang, name), "headline": headline}
    return file | call.command()


def _player_base(form: Form) -> dict[str, Any]:
    return {
        "players": form.whole("players"),
        "per_hour": form.number("per_hour"),
        "hours": form.number("hours"),
        "inputs": [f"{name}={values}" for name, values in form.rows("inputs", 2)],
        "in_turn": form.ticked("in_turn"),
    }


def _strips(randomizers: list["Randomizer"], run: int | None, hit: list[str], form: Form) -> Answer:
    """A stretch of each randomizer's real stream, as 1 for a hit and 0 for a miss."""
    from oddsmith.randomizers import Stream

    strips = []
    for randomizer in randomizers:
        stream = Stream(randomizer, seed=form.whole("seed", 0) or 0)
        draws = [stream.draw() for _ in range(_STRIP_DRAWS)]
        hits = [str(draw) in hit for draw in draws] if randomizer.items else draws
        strips.append({"name": randomizer.name, "draws": "".join("1" if h else "0" for h in hits)})
    return {"strips": strips, "run": run}
