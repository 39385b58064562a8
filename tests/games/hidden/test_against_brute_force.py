import pytest

from oddsmith import ME, RIVAL, allow, d, roll, seen_only_by, solve
from oddsmith.engine.linear import to_fraction
from oddsmith.games.hidden import automatic, optimal
from oddsmith.games.hidden.sequence_form import sides_of
from oddsmith.games.hidden.simplex import exact_plan
from oddsmith.games.hidden.solved import equilibrium
from oddsmith.games.hidden.symmetry import folded
from oddsmith.rules.states import Call
from oddsmith.rules.trees import explore
from tests.games.hidden.brute import NormalForm, as_rule, random_game


@pytest.mark.parametrize("seed", range(40))
def test_value_and_verdict_match_the_normal_form(seed):
    game = random_game(seed)
    brute, solved = NormalForm(game), solve(as_rule(game))
    assert float(solved.value) == pytest.approx(brute.value, abs=1e-9)
    assert (solved.error, solved.exploitability) == (0, 0)
    assert solved.distribution.mean == solved.value
    assert solved.automatic == (brute.best_pure == solved.value)
    offered = {option for d in solved.policy.planned if d.by is ME for option in d.options}
    for option in offered:
        assert (option in solved.never[ME]) != brute.is_ever_best(option)


@pytest.mark.parametrize("seed", range(20))
def test_the_exact_simplex_method_agrees(seed):
    rule = as_rule(random_game(seed))
    solved = equilibrium(Call(rule), explore(rule).root)
    mine, theirs = sides_of(solved.game)
    assert to_fraction(mine.guarantee(exact_plan(mine))) == solved.value
    assert to_fraction(theirs.guarantee(exact_plan(theirs))) == -solved.value


@pytest.mark.parametrize("seed", range(25))
def test_lopsided_games_are_exact_or_else_bounded(seed):
    game = random_game(seed, lopsided=True)
    exact = solve(as_rule(game))
    assert exact.exploitability == 0
    assert exact.automatic in (None, NormalForm(game).best_pure == exact.value)
    with allow(exact_options=1):
        rough = solve(as_rule(game))
    assert abs(type(exact.value)(rough.value) - exact.value) <= rough.error


@pytest.mark.parametrize("seed", range(10))
def test_minimizing_is_maximizing_the_opposite(seed):
    rule = as_rule(random_game(seed))
    assert solve(rule, minimize=True).value == -solve(lambda: -rule()).value


@pytest.mark.parametrize("seed", range(25))
def test_branch_and_bound_alone_finds_automatic_strategies(seed, monkeypatch):
    monkeypatch.setattr(automatic, "_TRIED_OUTRIGHT", 0)
    monkeypatch.setattr(optimal, "could_be_pure", lambda *_: True)
    game = random_game(seed)
    solved = solve(as_rule(game))
    assert solved.automatic == (NormalForm(game).best_pure == solved.value)


@pytest.mark.parametrize("seed", range(12))
def test_folding_twins_changes_no_verdict(seed, monkeypatch):
    game = as_rule(random_game(seed))

    def with_suits():
        for player in (ME, RIVAL):
            with seen_only_by(player):
                roll(d(2))
        return game()

    whole = solve(with_suits)
    mine, _ = sides_of(whole._solved.game)
    assert folded(mine)
    monkeypatch.setattr(optimal, "_FOLDED_FROM", 0)
    small = solve(with_suits)
    assert (small.value, small.exploitability) == (solve(game).value, 0)
    assert (small.automatic, small.never) == (whole.automatic, whole.never)
