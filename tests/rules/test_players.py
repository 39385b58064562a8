import pickle
from fractions import Fraction

import numpy as np
import pytest

from oddsmith import OddsmithError, choose, state
from oddsmith.games.explore.graph import explore_game
from oddsmith.rules.players import figures
from oddsmith.rules.states import first_call


def test_figures_add_and_scale_exactly():
    total = sum([figures(points=0.1, bust=True), figures({"points": 0.2, 0: np.True_})]) * 10 / 2
    assert dict(total) == {"points": Fraction(3, 2), "bust": 5, 0: 5}
    assert total["never named"] == 0
    assert 3 - figures(a=1) == figures(result=3, a=-1)
    assert {pickle.loads(pickle.dumps(total)): 1}[total]


@pytest.mark.parametrize(
    ("given", "said"),
    [([3, 4], "enumerate"), ({(1, 2): 1}, "named by text"), ({"a": "x"}, "must be a number")],
)
def test_bad_figures_are_refused(given, said):
    with pytest.raises(OddsmithError, match=said):
        figures(given)


def test_a_board_knows_who_decides_and_what_each_edge_pays():
    @state
    def game(who=0):
        if choose(["take", "pass"], by=who) == "take" or who:
            return figures({who: 1})
        return figures(turns=1) + game(1)

    board = explore_game(first_call(game, {})).board
    assert [board.players[at] for at in board.mover] == [0, 1]
    paid = [dict(board.payoffs[at].figures) for at in board.payoff]
    assert paid == [{0: 1}, {"turns": 1}, {1: 1}, {1: 1}]
