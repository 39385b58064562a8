"""The command shown with an answer gives the same figures, from the files offered beside it."""

import io
import json
import shlex
from pathlib import Path

import pytest

from oddsmith.web.worker import respond

RULES = str(Path(__file__).parents[2] / "examples" / "rules.py")
CAST = [
    {"name": "Bob, the Great", "rule": "add bonus", "parameters": {"bonus": "-1", "faces": "1, 3"}},
    {"name": "Owl", "rule": "pick one", "parameters": {"rolls": ""}, "outermost": False},
]
GAME = {
    "cast": CAST,
    "track": "12",
    "base": "d4",
    "board": [["3", "forward 2"], ["7, 9", "back 1"]],
}
BAG = {"family": "bag", "items": [["Red, Green", "2"], ["it's $5", ""]]}
SHOTS = "player,attempt,what,result\nAda,1,shot,hit\nAda,1,heal,hit\nAda,2,shot,miss\n"
LOG = "player,attempt,result\n" + "".join(
    f"a,{n},{'hit' if n % 3 else 'miss'}\n" for n in range(1, 30)
)
PRD = {"family": "prd", "settings": {"rate": "12,5%"}}
TALLY = "face,a,b\n1,9,3\n2,4,8\n3,5,5\n4,6,6"
WRONG = {"name": "Owl", "rule": "pick one", "parameters": {"rolls": "x"}}
RANGE = {"ranged": True, "from": "1", "to": "3"}

ASKED = [
    ("odds", {"rolls": '-d4+N\nd6! >= T', "parameters": {"N": {"value": "1,000"}, "T": RANGE}}),
    ("odds", {"rolls": 'if d6 > 4 then "hit" else "miss"', "exact": True}),
    ("odds", {"rolls": "5d10>7", "dialect": "roll20", "percentile": ["12,5"]}),
    ("anydice", {"program": "N: 2\noutput Nd6", "parameters": {"N": {"value": "3"}}}),
    ("cards", {"deck": "1,000", "draw": "5", "kinds": [["aces", "40"]], "want": ["aces>=2"]}),
    ("streaks", {"specs": [PRD, "d20>=11"], "run": "4"}),
    ("streaks", {"specs": [BAG], "hit": ["Red, Green"], "hits": "2", "price": "1,600"}),
    ("tune", {"rate": "50%", "longest": "2", "players": "1,000"}),
    ("collect", {"sheet": "item,weight\na,1\nb,3", "want": [["a", "2"]], "independent": "no"}),
    ("audit", {"sheet": LOG, "specs": "dice:60%", "alpha": "1%"}),
    ("audit", {"sheet": SHOTS, "specs": "dice:60%", "only": [["what", "shot"]]}),
    ("live", {"die": "d4", "rolls": ["1", "4", "4"], "alpha": "1%"}),
    ("fair", {"sheet": TALLY, "ignore": ["b"], "dice": {"a": "d4"}}),
    ("plan", {"die": "d6", "bias": [["1, 3, 5", "0,9"]], "rolls": "100"}),
    ("balance", {**GAME, "show": "partner", "partner": "Owl"}),
    ("race", {**GAME, "teams": [["Bob, the Great"], ["Owl"]], "play": ["", "random"]}),
    ("race", {**GAME, "target": "40%..60%", "landing": "rival back 1"}),
    ("solve", {"rule": "double_or_nothing", "parameters": {"bonus": RANGE}, "target": "6"}),
    ("solve", {"rule": "double_or_nothing", "policy": [["stop", ""]]}),
]  # fmt: skip


def ask(view, fields):
    served = RULES if view == "solve" else None
    status, answer = respond(view, json.dumps(fields).encode(), served)
    assert (status, answer.get("error")) == (200, None)
    return answer


@pytest.mark.parametrize(("view", "fields"), ASKED, ids=[view for view, _ in ASKED])
def test_the_shown_command_gives_the_same_figures(cli, tmp_path, monkeypatch, view, fields):
    answer = ask(view, fields | {"download": "json"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    for file in answer["command"]["files"]:
        Path(file["filename"]).write_text(file["text"], encoding="utf-8")
    line = answer["command"]["line"].removeprefix("oddsmith ")
    figures = [cli.results(line), json.loads(answer["text"])["results"]]
    if view == "live":  # the command names a tally after its file
        figures = [[result | {"name": ""} for result in results] for results in figures]
    assert figures[0] == figures[1]


def test_the_shown_command_exports_the_same_source(cli):
    answer = ask("export", {"specs": [BAG], "lang": "lua", "name": "Drops"})
    assert shlex.split(answer["command"]["line"])[1] == "export"
    assert cli(answer["command"]["line"].removeprefix("oddsmith ")).out == answer["text"]


@pytest.mark.parametrize(
    ("view", "fields", "box"),
    [
        ("odds", {"rolls": "d20 >= AC"}, "parameters.AC"),
        ("cards", {"deck": "9", "draw": "2", "kinds": [["", ""], ["aces", ""]]}, "kinds.1.1"),
        ("streaks", {"specs": [PRD, {"family": "deck"}], "run": "3"}, "specs.1.settings.hits"),
        ("export", {"specs": [PRD | {"settings": {"rate": "15"}}]}, "specs.0.settings.rate"),
        ("tune", {"rate": "half", "longest": "3"}, "rate"),
        ("plan", {"die": "d7x"}, "die"),
        ("fair", {"sheet": " "}, "sheet"),
        ("balance", {**GAME, "base": "d"}, "base"),
        ("balance", {**GAME, "cast": [CAST[0], CAST[0]]}, "cast.1.name"),
        ("race", {**GAME, "cast": [CAST[0], WRONG]}, "cast.1.parameters.rolls"),
        ("race", {**GAME, "teams": [["Owl"], [""]]}, "teams.1"),
    ],
)  # fmt: skip
def test_an_error_names_its_box(view, fields, box):
    assert respond(view, json.dumps(fields).encode(), None)[1]["option"] == box


@pytest.mark.parametrize(
    ("text", "rolls"),
    [
        ("sword = 2d6\naxe = d12", ["sword = 2d6", "axe = d12"]),
        ("r = d20 # attack\nif r = 20 then 2d6\nelse d6", ["r = d20; if r = 20 then 2d6 else d6"]),
        ("N = 3;\nNd6\nd8\nNd4", ["N = 3; Nd6", "d8", "N = 3; Nd4"]),
        ("B = 2\na = d6+B\nb2 = d8\na > b2", ["B = 2; a = d6+B; b2 = d8; a > b2"]),
        ("B = 2\nsword = d6+B\naxe = d8+B", ["B = 2; sword = d6+B", "B = 2; axe = d8+B"]),
        ("r = d4; r+r\nr = d6; r*r", ["r = d4; r+r", "r = d6; r*r"]),
    ],
)
def test_a_line_uses_what_an_earlier_one_names(text, rolls):
    assert shlex.split(ask("odds", {"rolls": text})["command"]["line"])[2:] == rolls


def test_a_named_roll_goes_by_its_name():
    headline = ask("odds", {"rolls": "B = 2\nsword = 2d6+B\naxe = d12+B"})["headline"]
    assert headline.startswith("sword has") and headline.endswith("for axe.")


def test_an_ability_that_cannot_be_solved_is_a_doubt(tmp_path):
    moves = {"owl": "move() + 1", "fox": "move()", "elk": "mvoe()"}
    rules = (f"@ability\ndef {name}(move):\n    return {x}\n" for name, x in moves.items())
    (cast := tmp_path / "cast.py").write_text("from oddsmith import ability\n" + "".join(rules))
    answer = respond("race", b'{"track": "5"}', str(cast))[1]
    assert "mvoe" in (answer.get("error") or answer["doubts"][0]["words"])


def test_a_tally_sheet_is_as_long_as_the_plan_in_the_same_fields():
    fields = {"die": "d6", "bias": "1,3,5x0.9, 6x2", "power": "80%"}
    assert f"{ask('plan', fields)['sizes'][0]:,} times" in ask("sheet", fields)["text"]
