import re
from textwrap import indent

import pytest

from oddsmith import ME, Deck, OddsmithError, chance, choose, draw, roll, seen_only_by, solve, state

HEAD = """import itertools, random, sys
from oddsmith import ME, RIVAL, Deck, chance, choose, d, draw, roll, seen_only_by, state
calls = itertools.count()
@state
def later(n=0): return 1
def rule():
    first = roll(d(2))
"""


@pytest.fixture
def refusal(cli, tmp_path):
    """The message for a rule with this body, which starts at line 8."""

    def run(body, flags=""):
        path = tmp_path / "mine.py"
        path.write_text(HEAD + indent(body, "    "))
        return cli.refusal(f"solve {flags}", f"{path}:rule")

    return run


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return 1 // (first - 1)", "ZeroDivisionError"),
        ("sys.exit(0)", "calls exit()"),
        ("return 1 if d(20) >= 10 else 0", "roll("),
        ("return roll(6)", "roll() takes a die"),
        ("return roll('2d')", "2d"),
        ("return roll(Deck([1]))", "drawn from, not rolled"),
        ("return roll([1, 2])", "roll() takes a die"),
        ("return chance(30)", "write 30%"),
        ("return draw([1, 2])", "draw() takes a deck"),
        ("return draw(Deck([]))", "empty deck"),
        ("return choose([])", "no options"),
        ("return choose('ab')", "a list of options"),
        ("return choose(d(6))", "not a die"),
        ("return choose([1], [2])", "must be ME, RIVAL"),
        ("return choose(itertools.count())", "Offer fewer options"),
        ("with seen_only_by('me'): return 1", "takes ME or RIVAL"),
        ("return max(later(), 2)", "choose([a, b])"),
        ("return later() * later(1)", "not multiplied"),
        ("return abs(later())", "can only be returned"),
        ("return later() + 'x'", "only be combined with a number"),
        ("return later() / 0", "ZeroDivisionError"),
        ("return later(1, 2)", "later() takes"),
        ("return roll(d(2 + next(calls)))", "not deterministic"),
        ("return choose([0, 1 + next(calls)])", "not deterministic"),
    ],
)
def test_a_mistake_names_its_file_line_and_path(refusal, line, words):
    message = refusal(line, "--limit rule_steps=10000")
    assert "mine.py, line 8: " in message
    assert words in message
    assert line in message
    assert "It happened in rule(), after: rolled 1." in message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("if first == 1: return 1", r"returned None.*after: rolled 2\."),
        ("return d(6)", "returned dice"),
        ("return [first]", "can change"),
        ("return float('inf')", "finite number"),
        ("return (x for x in [1])", "not yield"),
        ("return later(), 1", "can only be returned"),
        ("return later([first])", r"argument n .* unhashable.* tuple"),
        ("return choose(['a', 1])", "not a number, so there is no way to tell"),
        ("return 'a' if first == 1 else 1 + later()", "cannot be added to"),
        ("return next(calls)", "not deterministic"),
        ("return rule()", "loop can go on for ever.*@state"),
        ("return (f := lambda: f())()", "calls itself too deeply"),
        ("while choose(['on', 'off']) == 'on': vars()", "can go on for ever, or nearly so"),
        ("while roll(d(6)) < 6: vars()\nreturn 1", "too many ways to follow.*@state"),
        ("while chance(0.5): first *= 2\nreturn first", "grows so fast"),
        ("while chance(0.1): first += len(vars()) > 0\nreturn 10**110*(first > 100)", "so fast"),
        ("return sum(map(roll, [d(6)] * 30))", "--limit rule_steps="),
        ("while True: pass", r"line 8: .*never return.*after: rolled 1\."),
    ],
)
def test_what_a_rule_must_not_do(refusal, body, words):
    assert re.search(words, refusal(body, "--limit rule_steps=300000 --limit rule_seconds=1"))


def test_the_random_module_is_caught_even_when_it_changes_nothing(refusal, monkeypatch):
    monkeypatch.setattr("threading.active_count", lambda: 2)
    assert "not deterministic" in refusal("return first + (random.random() > 2)")


def test_a_mistake_in_a_later_state_shows_the_way_there():
    @state
    def walk(n=0):
        return walk(n + choose([1, 2])) if n < 3 else 1 // (n - 4)

    route = r"in walk\(n=4\), before any .* from walk\(n=0\), by way of: chose 2, chose 2\.$"
    with pytest.raises(OddsmithError, match=route):
        solve(walk)


@pytest.mark.parametrize(
    "call",
    [
        lambda: roll("d6"),
        lambda: chance(0.5),
        lambda: draw(Deck([1])),
        lambda: choose([1]),
        lambda: seen_only_by(ME).__enter__(),
        lambda: state(lambda: 1)(),
    ],
)
def test_outside_a_rule(call):
    with pytest.raises(OddsmithError, match="only inside a rule"):
        call()


def test_what_cannot_be_a_state():
    with pytest.raises(OddsmithError, match="no brackets"):
        state(3)
    with pytest.raises(OddsmithError, match="Name each argument"):
        state(lambda *tiles: 1)
