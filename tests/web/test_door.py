import json
import re

import pytest

from oddsmith.advice import Analysis, Option
from oddsmith.web.door import PageDoor
from oddsmith.web.worker import respond


@pytest.mark.parametrize(
    ("view", "option", "words"),
    [
        ("fair", Option("read_as", "counts"), '"Read the numbers as" set to counts'),
        ("fair", Option("ignore", ["a", "b"]), '"Leave out" set to a and b'),
        ("race", Option("matrix", True), '"Everyone, in pairs"'),
        ("odds", Option("csv", True), "the CSV download"),
        ("race", Option("workers", 2), "--workers 2 (on the command line only)"),
    ],
)
def test_an_option_is_worded_as_its_control(view, option, words):
    assert PageDoor(view).option(option) == words


def test_another_analysis_is_worded_as_its_view():
    words = PageDoor("tune").analysis(Analysis("streaks", (Option("run", 4),)))
    assert words == 'the "Compare" view, with "Misses in a row" set to 4'
    assert PageDoor().analysis(Analysis("sample")) == "oddsmith sample (on the command line only)"


@pytest.mark.parametrize(
    ("view", "fields"),
    [
        ("odds", {"rolls": "5d10>7\n100d6", "explain": "on", "exact": "on"}),
        ("streaks", {"specs": "bag:a,b", "run": "3"}),
        ("streaks", {"specs": "dice:50%", "run": "3", "hours": "2"}),
        ("tune", {"rate": "50%"}),
        ("tune", {"rate": "10%", "longest": "2"}),
        ("plan", {"die": "d6", "bias": "x"}),
    ],
)
def test_real_answers_name_no_flags(view, fields):
    status, answer = respond(view, json.dumps(fields).encode(), None)
    assert status == 200
    assert not re.search(r"--[a-z]{2}", answer.get("error") or answer["html"])
