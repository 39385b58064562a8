"""Batches must record exactly what following one path at a time does, errors included."""

import pytest

from oddsmith import OddsmithError
from oddsmith.games.explore import search
from oddsmith.games.explore.graph import Graph
from oddsmith.rules.batches import machine
from oddsmith.rules.states import first_call
from tests.games.explore.generated import loaded, source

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


@pytest.mark.parametrize("few", [0, 100], ids=["cut small", "left whole"])
def test_generated_rules_give_the_same_graph_or_the_same_error(eager, monkeypatch, few):
    monkeypatch.setattr(machine, "_FEW", few)
    lasted = 0
    for seed in range(few, few + 30):
        rule = loaded(source(seed))["start"]
        fast, has_lasted = everything(rule, in_batches=True)
        assert fast == everything(rule, in_batches=False)[0], seed
        lasted += has_lasted
    assert lasted > 20
