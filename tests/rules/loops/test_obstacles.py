"""What is said of a loop that cannot be merged, or has no finite value."""

import linecache
import textwrap

import pytest

from oddsmith import OddsmithError, allow, solve
from oddsmith.rules.loading import Script

HEAD = "from oddsmith import *\nTALLY = [0]\ndef rule():\n"


def rule_of(body):
    return Script("game.py", HEAD + textwrap.indent(body, "    ")).run().rule


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "log = []\nwhile roll(d(6)) < 6:\n  log.append(roll(d(6)))\nreturn log[:1] == [6]",
            r"game.py, line \d: The variable most in the way .* is log",
        ),
        (
            "xs = (x for x in range(99))\nwhile roll(d(6)) < 6:\n  next(xs, 0)\nreturn 1",
            "line 5: .* the variable xs holds a generator",
        ),
        (
            "TALLY[0] = 0\nwhile roll(d(6)) < 6:\n  TALLY[0] += 1\nreturn TALLY[0]",
            "it changes TALLY, which lives outside",
        ),
        (
            "n = 0\nlater = [lambda: n]\nwhile roll(d(6)) < 6:\n  n += 1\nreturn later[0]()",
            "line 5: .* reads n, which changes",
        ),
        ("try:\n  while roll(d(6)) < 6: pass\nfinally:\n  pass\nreturn 1", "this try holds a loop"),
        ("gold = 0\nwhile True:\n  gold += roll(d(6))", "line 5: .* gold is added to for ever"),
        ("n = 0\nwhile roll(d(6)) < 7:\n  n += 1\nreturn n", "no finite value"),
        ("pot = 1\nwhile chance(0.5):\n  pot *= 2\nreturn pot", "may have no finite value"),
        (
            "left = 9\nwhile roll(d(6)) < 6:\n  left -= 3\n  share = 12 // left\nreturn 1",
            r"(?s)game.py, line 7: ZeroDivisionError.*share = 12 // left.*rule\(left=3\)",
        ),
        ("while roll(d(6)) < 6:\n  last = 1\nreturn last", "line 6: UnboundLocalError.*'last'"),
    ],
)
def test_the_message_names_the_cause(body, words):
    small = allow(rule_steps=20_000, states=500, endless_moves=500)
    with small, pytest.raises(OddsmithError, match=words):
        solve(rule_of(body))


def test_a_short_loop_that_cannot_be_merged_is_still_solved():
    body = "TALLY[0] = 0\nfor _ in range(3):\n  TALLY[0] += roll(d(2))\nreturn TALLY[0]"
    with allow(unrolled_steps=1):
        assert solve(rule_of(body)).value == 4.5


def test_a_file_that_was_edited_after_it_was_loaded_is_not_believed():
    body = "n = 0\nfor _ in range(3):\n  n += roll(d(2))\nreturn n"
    rule = rule_of(body)
    rule_of(body.replace("+=", "-="))
    with allow(unrolled_steps=1):
        assert solve(rule).value == 4.5


def test_a_helper_may_be_in_another_cell_of_a_notebook():
    cells = {
        "<cell 0>": "from oddsmith import *",
        "<cell 1>": "def wait(n=1):\n while roll(d(4)) > 1: n += 1\n return n",
        "<cell 2>": "def rule():\n n = wait()\n return n + wait()",
    }
    names = {"__name__": "__main__"}
    for name, text in cells.items():
        linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
        exec(compile(text, name, "exec"), names)
    assert solve(names["rule"]).value == 8


def test_a_policy_that_asks_for_the_whole_history_is_not_given_part_of_it():
    rule = rule_of("while roll(d(6)) < 6 and choose([0, 1]):\n  pass\nreturn 1")
    with allow(rule_steps=20_000), pytest.raises(OddsmithError, match="a policy asks for seen"):
        solve(rule, policy=lambda seen: int(len(seen) < 1000))
