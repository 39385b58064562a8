"""Everything that a program may rely on, as one fact on each line.

`python -m tests.promises.surface` adds the new facts to surface.txt. No line is ever taken out.
"""

import contextlib
import inspect
import io
import json
import shlex
from pathlib import Path

import oddsmith
from oddsmith import randomizers
from oddsmith.abilities.examples import example_text
from oddsmith.cli.main import COMMANDS, run
from oddsmith.cli.main import oddsmith as group
from oddsmith.limits import LIMITS
from oddsmith.rolls import Source
from oddsmith.web.answers import QUESTIONS
from oddsmith.web.app import application

PINNED = Path(__file__).with_name("surface.txt")
ROOT = Path(__file__).parent.parent.parent
RULES = Path(__file__).with_name("rules.py")
BUNDLED = ROOT / "src/oddsmith/abilities/bundled"
FILES = {
    "RULES": RULES,
    "CAST": BUNDLED / "villains.csv",
    "RIVALS": BUNDLED / "rivals.csv",
    "ROLLS": ROOT / "examples/gold_d20.txt",
    "LOOT": ROOT / "examples/chest.csv",
    "LOG": ROOT / "examples/crits.csv",
    "LUCK": ROOT / "examples/luck.py",
}

LINES = [
    "odds 2d6",
    "sample 2d6kh1 --seed 1",
    "cards aces=4 --deck 52 --draw 5",
    "solve RULES:push",
    "solve RULES:push --policy stop",
    "solve RULES:push --simulate 50 --seed 1",
    "solve RULES:push --sweep bonus=0..1 --target 4 --workers 1",
    "solve RULES:walk --at square=0",
    "solve RULES:circle --long-run",
    "solve RULES:pennies",
    "balance CAST --track 9 --workers 1",
    "balance CAST --track 9 --workers 1 --with firefly",
    "balance CAST --track 9 --workers 1 --sweep riddler.bonus=1..2 --target 4",
    "race CAST bane falcone --track 9 --workers 1",
    "race CAST bane falcone --matrix --track 9 --workers 1",
    "streaks dice:50% --run 3 --draws 20 --players 9 --shortcut",
    "streaks dice:50% --run 3 --draws 20 --sweep 25%,50%",
    "tune 50% --longest 2 --draws 20",
    "fair --counts 6,5,5,7,4,3",
    "fair ROLLS",
    "fair --sse 48 --rolls 30 --die d6",
    "plan d4 --rolls 20 --bias 4x2",
    "odds 2d6 d12 --percentile 90",
    "odds d6+N --sweep N=1..2",
    "odds 'repeat(2, d4)' --ranks",
    """odds 'if d6 > 3 then "hit" else "miss"'""",
    "anydice 'output 2d6'",
    "cards aces --deck 52 --draw 5 --sweep aces=3..4",
    "solve RULES:duel",
    "solve RULES:duel --simulate 50 --seed 1",
    "solve RULES:press --goal points",
    "solve RULES:press --goal points --policy random",
    "balance RIVALS bane heckler --track 6 --workers 1",
    "race RIVALS bane heckler --track 6 --workers 1 --landing 'rival back 1' --explain",
    "race RIVALS bane heckler falcone --track 6 --workers 1 --simulate 200",
    "race CAST bane riddler --track 6 --workers 1 --sweep riddler.bonus=1..2 --target 45%..55%",
    "streaks prd:30% --input rate=10%,50% --run 3 --draws 20",
    "streaks pity:10%,soft=4,step=30%,hard=6,featured=50% --hits 2 --price 3",
    "streaks LUCK:chest --hit epic --run 3 --draws 20",
    "collect LOOT --players 1000 --runs 50 --price 3",
    "collect d6 --protect",
    "audit LOG prd:25%",
]


def facts():
    return {*library(), *results(), *commands(), *outputs(), *routes()}


def library():
    for module in (oddsmith, randomizers):
        for name in module.__all__:
            thing, called = getattr(module, name), f"{module.__name__}.{name}"
            yield called
            yield from signature(called, thing)
            if inspect.isclass(thing) and not issubclass(thing, Exception):
                yield from members(called, thing)


def results():
    from tests.promises import rules

    cast = Source("cast.csv", example_text("villains.csv").encode())
    given = {
        "sample": oddsmith.sample("d6"),
        "cards": oddsmith.cards({"aces": 4}, deck=52, draw=5),
        "solve": oddsmith.solve(rules.push),
        "solve.policy": oddsmith.solve(rules.push).policy,
        "solve with secrets": oddsmith.solve(rules.pennies),
        "solve with a policy": oddsmith.solve(rules.push, policy="stop"),
        "solve by simulation": oddsmith.solve(rules.push, simulate=50, seed=1),
        "balance": oddsmith.balance(cast, "bane", track=9)[0],
        "race": oddsmith.race(cast, "bane", "falcone", track=9)[0],
        "streaks": oddsmith.streaks("dice:50%", run=3)[0],
        "fair": oddsmith.fair(counts=[6, 5, 5, 7])[0],
        "plan": oddsmith.plan("d4", bias="4x2", rolls=20)[0],
        "compare": oddsmith.compare(["2d6", "d12"])[0],
        "anydice": oddsmith.anydice("output 2d6")[0],
        "solve with players": oddsmith.solve(rules.duel),
        "solve with figures": oddsmith.solve(rules.press, goal="points"),
        "collect": oddsmith.collect("d6")[0],
        "audit": oddsmith.audit(FILES["LOG"], "prd:25%"),
        "Stream.batch": oddsmith.Stream.batch("dice:50%", 2, seed=1),
    }
    for name, result in given.items():
        yield from members(f"result of {name}", result)


def members(called, thing):
    for name in dir(thing):
        if not name.startswith("_"):
            yield f"{called}.{name}"
            if inspect.isroutine(member := inspect.getattr_static(thing, name, None)):
                yield from signature(f"{called}.{name}", getattr(member, "__func__", member))


def signature(called, thing):
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return
    needed = []
    for place, p in enumerate(inspect.signature(thing).parameters.values()):
        stars = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**"}.get(p.kind, "")
        if p.name in ("self", "cls") or p.name.startswith("_"):
            continue
        plain = isinstance(p.default, str | int | float | tuple | None)
        default = f"={p.default!r}" if plain else ""
        position = "" if p.kind is p.KEYWORD_ONLY or stars else f" at {place}"
        yield f"{called} takes {stars}{p.name}{default}{position}"
        needed += [p.name] * (p.default is p.empty and not stars)
    yield f"{called} needs only ({', '.join(needed)})"


def commands():
    for name in COMMANDS:
        parameters = group.get_command(None, name).params
        for p in parameters:
            bare = getattr(p, "is_flag", False)
            if p.param_type_name == "option" and not p.hidden:
                yield from (f"oddsmith {name} {flag}{'' if bare else ' VALUE'}" for flag in p.opts)
        needed = ", ".join(p.opts[0] for p in parameters if p.required)
        yield f"oddsmith {name} needs only ({needed})"
    yield from (f"--limit {name}" for name, limit in LIMITS.items() if not limit.fixed)


def outputs():
    for line in LINES:
        parts = (argument.partition(":") for argument in shlex.split(line))
        arguments = [f"{FILES.get(word, word)}{colon}{rest}" for word, colon, rest in parts]
        for result in json.loads(printed([*arguments, "--json"]))["results"]:
            yield from (f"{line} --json: {key}" for key in keys(result))
        header = printed([*arguments, "--csv"]).partition("\n")[0]
        yield from (f"{line} --csv: {column}" for column in header.split(","))


def printed(arguments):
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        assert run(arguments) == 0, arguments
    return out.getvalue()


def keys(value, above=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield above + key
            yield from keys(item, f"{above}{key}.")
    for item in value[:1] if isinstance(value, list) else ():
        yield from keys(item, above)


def routes():
    yield from (f"route {route.path}" for route in application().routes)
    yield from (f"route /api/{name}" for name in QUESTIONS)


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines()) if PINNED.exists() else set()


if __name__ == "__main__":
    PINNED.write_text("".join(f"{fact}\n" for fact in sorted(pinned() | facts())), encoding="utf-8")
