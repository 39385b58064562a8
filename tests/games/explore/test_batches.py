"""Batches must record exactly what following one path at a time does, errors included."""

import pytest

from oddsmith import OddsmithError, d, roll, solve, state
from oddsmith.games.explore import search
from oddsmith.games.explore.graph import Graph
from oddsmith.rules.batches import machine, operations
from oddsmith.rules.states import first_call
from tests.games.explore.generated import PRELUDE, loaded, source

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


def everything(rule, in_batches):
    """All that is recorded, as text so that 1, 1.0 and True differ; and whether batches lasted."""
    graph = Graph(first_call(rule, {}), minimize=False)
    searching = search.Search(graph, None, in_batches)
    try:
        searching.run()
    except OddsmithError as error:
        return str(error), False
    forks = [
        [f and (f.verb, f.options, f.weights, f.by, f.site, f.label) for f in graph.shape(state)]
        for state in range(len(graph))
    ]
    calls = [graph.call(state) for state in range(len(graph))]
    assert [graph.state(call) for call in calls] == list(range(len(graph)))
    board = graph.board
    parts = calls, forks, board.target.tolist(), board.payoff.tolist(), graph.payoffs
    return repr(parts), searching.in_batches


@pytest.fixture
def eager(monkeypatch):
    """Batches of any size, with no check to hide a fault behind."""
    monkeypatch.setattr(search, "WORTH_BATCHING", 0)
    monkeypatch.setattr(search, "SMALLEST_BATCH", 0)
    monkeypatch.setattr(search, "_STRETCH", 1)
    monkeypatch.setattr(search, "_ALLOWANCE", 1e9)
    monkeypatch.setattr(search, "_SPARE", 0)


@pytest.mark.parametrize("few", [0, 500], ids=["cut small", "left whole"])
def test_generated_rules_give_the_same_graph_or_the_same_error(eager, monkeypatch, few):
    monkeypatch.setattr(machine, "_FEW", few)
    lasted = 0
    for seed in range(few, few + 16):
        rule = loaded(source(seed))["start"]
        fast, has_lasted = everything(rule, in_batches=True)
        assert fast == everything(rule, in_batches=False)[0], seed
        lasted += has_lasted
    assert lasted > 10


@pytest.mark.parametrize(
    "line",
    [
        "return a * 10**18 * b + 2**63",
        "return (-a // b, a % -b, -a >> 1, (a << 62) >> 60, a ** (40 - b))",
        "return (type(a > 1) is bool, type(max(a > 1, 0)).__name__, (a > 1) + 0)",
        "return ((a > 1) & (b > 1), (a > 1) | b, -(a > 1))",
        "return (a / b, round(a / 2), -0.0 * a, f'{a}{b > 1}' * b)",
        "xs = [a, b]; ys = xs; ys[0] = 9; return xs[0]",
        "xs = [a, b]; bump(xs, a); return tuple(xs)",
        "xs = [a, b]; return len([xs.append(x) for x in xs[:]] + xs)",
        "big = (a, b); return big is tuple([a, b])",
        "return 12 // (a - b - roll(d(2)))",
        "return [a, b]",
        "return a if a < 4 else None",
        "return (1, 2)[a]",
    ],
)
def test_the_traps_of_arrays(eager, monkeypatch, line):
    monkeypatch.setattr(machine, "_FEW", 0)
    text = f"{PRELUDE}\n@state\ndef f(a, b): {line}\ndef start(): return f(roll(d(4)), roll(d(3)))"
    rule = loaded(text)["start"]
    assert everything(rule, in_batches=True)[0] == everything(rule, in_batches=False)[0]


@pytest.mark.parametrize(
    "choice",
    [
        "return choose([g(a), g(b), g(a * b)])",  # in some states, two are the same call
        "other = {1: g(2)}.get(b, 7); return choose([other, g(a)])",
        "return a + choose((b, 1 - g(a), g(a) / 2, a), by=RIVAL)",
        "ways = [g(a), 2 * g(b)]; x = choose(ways, by=[ME, RIVAL][a % 2]); return x + roll(d(b))",
        "ways = [g(a), g(b)]; choose(ways); ways = choose(ways); return ways",
        "return choose([g(a), g(b)], by=[a])",
    ],
)
def test_a_choice_among_calls(eager, monkeypatch, choice):
    monkeypatch.setattr(machine, "_FEW", 0)
    rules = f"@state\ndef g(n): return roll(d(n))\n@state\ndef f(a, b): {choice}"
    start = "def start(): return f(roll(d(4)), roll(d(3)))"
    rule = loaded(f"{PRELUDE}\nfrom oddsmith import ME, RIVAL\n{rules}\n{start}")["start"]
    fast, has_lasted = everything(rule, in_batches=True)
    assert fast == everything(rule, in_batches=False)[0]
    assert has_lasted or "must be ME, RIVAL" in fast


@state
def walk(a=0, b=0):
    return a - b if max(a, b) > 5 else walk(a + roll(d(2)), b + roll(d(3)))


def test_a_batch_that_is_caught_out_is_not_believed(eager, monkeypatch):
    right = solve(walk).value
    monkeypatch.setattr(search, "_SPARE", 1000)
    monkeypatch.setattr(operations, "calculated", lambda operate, a, b: operate(a, b) + 1)
    assert solve(walk).value == right
    monkeypatch.setattr(search, "_SPARE", 0)
    assert solve(walk).value != right
