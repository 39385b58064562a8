from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsmith import (
    Die,
    OddsmithError,
    ability,
    allow,
    balance,
    choose,
    race,
    roll,
    solve,
    spend,
    state,
)
from oddsmith.abilities.solve import table
from oddsmith.errors import LimitError
from tests.abilities import brute

NAMES = [each.name for each in brute.CAST]
TEAMS = st.lists(st.sampled_from(NAMES), min_size=1, max_size=2)


def dice_cast(*dice):
    return {f"team{n}": ability(lambda move, die=die: roll(die)) for n, die in enumerate(dice)}


def test_every_pair_finishes_as_brute_force_says():
    for worth in balance(brute.CAST, track=7, base="d3", pairs=True, workers=1):
        expected = brute.turns_to_finish(worth.name.split("+"), 7)
        assert worth.turns == pytest.approx(expected, abs=1e-9), worth.name
        assert worth.error < 1e-11


@pytest.mark.parametrize("team", ["double+double", "pick+retry+double", "retry+heckled+slip"])
def test_deeper_teams_finish_as_brute_force_says(team):
    expected = brute.turns_to_finish(team.split("+"), 6)
    assert balance(brute.CAST, team, track=6, base="d3").turns == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("team", ["push", "slip+retry", "heckled+double", "double+push"])
def test_exact_turns_are_the_fraction_that_brute_force_nears(team):
    worth = balance(brute.CAST, team, track=6, base="d3", exact=True)
    assert (type(worth.turns), worth.error) == (Fraction, 0)
    assert worth.turns == pytest.approx(brute.turns_to_finish(team.split("+"), 6), abs=1e-9)


def test_exact_turns_by_formula():
    assert balance(dice_cast("d6"), track=7, exact=True).turns == Fraction(7, 6) ** 6
    assert balance(dice_cast(Die([-1, 1])), track=30, exact=True).turns == 30 * 31


def test_turns_stay_a_decimal_where_no_fraction_can_be_had():
    assert isinstance(balance(dice_cast("d6!"), track=7, exact=True).turns, float)
    for steps in (10, 500):
        with allow(turn_fractions=steps):
            assert "floating point" in str(balance(dice_cast("d6"), track=30, exact=True))


def test_means_without_tokens_are_exact():
    for team in product(["evens", "pick", "push", "slip", "heckled"], repeat=2):
        if team[0] < team[1]:
            expected = brute.turn(team, (), lambda move, _: Fraction(move))
            assert balance(brute.CAST, "+".join(team), track=5, base="d3").mean == expected


@settings(max_examples=20)
@given(TEAMS, st.sampled_from(NAMES), st.integers(1, 4))
def test_playing_to_win_matches_brute_force(first, second, track):
    result = race(brute.CAST, "+".join(first), second, track=track, base="d3")
    assert result[0].win == pytest.approx(brute.first_wins([first, [second]], track), abs=1e-8)
    assert result[1].win_first == pytest.approx(
        brute.first_wins([[second], first], track), abs=1e-8
    )
    assert result[0].win + result[1].win == pytest.approx(1)
    assert sum(result.length.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("first", "second"), [("push", "push"), ("slip", "push"), ("slip", "double")]
)
def test_longer_races_with_standstills_and_retreats(first, second):
    result = race(brute.CAST, first, second, track=8, base="d3")
    assert result[0].win == pytest.approx(brute.first_wins([[first], [second]], 8), abs=1e-8)
    assert result[0].error < 1e-10


@pytest.mark.parametrize("count", [2, 3, 4])
def test_winners_and_lengths_match_whole_games(count):
    faces = [[1, 2, 6], [3, 3, 2], [1, 5], [2, 4]][:count]
    cast = dice_cast(*map(Die, faces))
    result, wins = race(cast, *cast, track=9), brute.whole_race(faces, 9)
    for seat, racer in enumerate(result):
        assert racer.win == pytest.approx(sum(p for (s, _), p in wins.items() if s == seat))
    for rounds, chance in result.length.items():
        assert chance == pytest.approx(sum(p for (_, r), p in wins.items() if r == rounds))
    assert result.rounds == pytest.approx(sum(p * r for (_, r), p in wins.items()))
    last_first = brute.whole_race([faces[-1], *faces[:-1]], 9)
    assert result[-1].win_first == pytest.approx(
        sum(p for (s, _), p in last_first.items() if not s)
    )


def test_a_deep_purse_beneath_another_ability():
    rich = {"settings": {"double.tokens": 10**9}, "base": "d3"}
    with pytest.raises(LimitError, match="fewer tokens"):
        balance(brute.CAST, "pick+double", track=5, **rich)
    rich["settings"] = {"double.tokens": 60}
    assert balance(brute.CAST, "pick+double", track=5, **rich).turns == pytest.approx(
        1 + 4 / 9 + 1 / 81
    )


def test_a_fair_walk_from_a_wall_takes_n_times_n_plus_one_turns():
    worth = balance(dice_cast(Die([-1, 1])), track=30)
    assert abs(worth.turns - 30 * 31) <= worth.error < 1e-6
    assert "back past the start" in " ".join(str(worth).split())


def test_a_slow_starter_is_solved_not_iterated():
    assert balance(dice_cast(Die({0: 999, 1: 1})), track=40).turns == pytest.approx(40_000)


def test_a_long_track_approaches_the_mean_pace():
    assert balance(dice_cast("d6"), track=7000).turns == pytest.approx(2000 + 10 / 21)


def test_a_racer_that_loses_ground_is_refused():
    with pytest.raises(OddsmithError, match="gains ground so rarely"):
        balance(dice_cast(Die([-3, -3, 1])), track=60)


def test_teams_that_may_wait_still_finish(monkeypatch):
    cast = {"wary": ability(lambda move: move() if choose(["wait", "go"]) == "go" else 0)}
    result, plain = (
        race(cast, "wary", "wary", track=9),
        race(dice_cast("d6"), *["team0"] * 2, track=9),
    )
    assert (result[0].win, result.rounds) == pytest.approx((plain[0].win, plain.rounds))
    # Bounds that have not met are never passed off as an answer.
    monkeypatch.setattr(table, "_SETTLED", 2)
    with pytest.raises(OddsmithError, match="stalemate"):
        race(brute.CAST, "slip", "slip", track=9)


def test_exploding_dice_report_what_is_left_out():
    result = balance([brute.pick], track=20, base="d4!")
    assert 0 < result.tail < 1e-11
    assert isinstance(result.mean, float)
    assert balance(dice_cast("d6!"), track=9).mean == pytest.approx(4.2)


def test_loops_and_state_functions_are_played_out():
    @ability
    def no_ones(move):
        while (rolled := move()) == 1:
            pass
        return rolled

    @state
    def sixes(left):
        rolled = roll("d6")
        return rolled + sixes(left - 1) if rolled == 6 and left else rolled

    result = balance({"no_ones": no_ones, "sixes": ability(lambda move: sixes(1))}, track=5)
    assert result["no_ones"].mean == pytest.approx(4)
    assert result["sixes"].mean == Fraction(7, 2) * Fraction(7, 6)


def test_a_loop_can_go_on_top_of_a_choice():
    @ability
    def threes_again(move):
        total = rolled = move()
        while rolled == 3:
            total += (rolled := move())
        return total

    # The better of two d3s averages 22/9, and is a 3 five times in nine.
    worth = balance([threes_again, brute.pick], "threes_again+pick", track=5, base="d3")
    assert worth.mean == pytest.approx(11 / 2, abs=1e-6)
    assert 0 < worth.tail < 1e-8
    always = ability(lambda move: choose([3, move()]))
    with pytest.raises(OddsmithError, match="last round"):
        balance({"again": threes_again, "always": always}, "again+always", track=5, base="d3")


@state
def pig(move, total, most):
    if total >= most or choose(["hold", "roll"]) == "hold":
        return total
    rolled = move()
    return 0 if rolled == 1 else pig(move, total + rolled, most)


def test_equal_state_calls_are_followed_once():
    # Holding at 20 in Pig is worth 8.1418 a turn.
    worth = balance({"pig": ability(lambda move: pig(move, 0, 100))}, track=5)
    assert worth.mean == pytest.approx(8.1418, abs=5e-5)
    with allow(rule_steps=100_000), pytest.raises(OddsmithError, match="last round"):
        balance({"pig": ability(lambda move: pig(move, 0, 10**9))}, track=5)


def test_state_calls_remember_the_tokens_spent_and_may_hold_lists():
    @state
    def again(move, unhashable):
        rolled = move()
        return 1 + again(move, unhashable) if spend() else rolled

    def plain(move):
        rolled = move()
        return 1 + plain(move) if spend() else rolled

    rules = [plain, lambda move: again(move, ()), lambda move: again(move, [])]
    cast = {f"way{n}": ability(tokens=3)(rule) for n, rule in enumerate(rules)}
    assert len({worth.turns for worth in balance(cast, track=9, exact=True)}) == 1


def test_an_ability_can_be_called_in_another_or_in_a_rule():
    boosted = ability(lambda move: brute.pick(move) + 1)
    assert balance({"boosted": boosted}, track=5).mean == Fraction(197, 36)
    assert solve(lambda: brute.double(lambda: roll("d6"))).value == 7


def test_token_figures_are_averaged_over_the_race():
    # Always 1, doubled twice: 10 spaces take 8 turns, 2 of which move 2.
    worth = balance([brute.double], track=10, base=Die([1]))[0]
    assert (worth.turns, worth.mean) == pytest.approx((8, 10 / 8))
    assert (worth.token_turn.mean, worth.token_turn.per_race) == pytest.approx((2, 2))


@pytest.mark.parametrize(
    ("limits", "ask"),
    [
        ({}, lambda: balance(brute.CAST, "pick", track=10**12)),
        ({}, lambda: race(brute.CAST, "pick", "push", track=10**9)),
        ({"turn_branches": 20}, lambda: balance(brute.CAST, "push", track=5)),
        ({"race_steps": 10**4}, lambda: race(brute.CAST, "pick", "pick", "push", track=30)),
        ({"moves": 5}, lambda: balance(brute.CAST, "pick", track=5)),
        ({"teams": 5}, lambda: balance(brute.CAST, track=5, pairs=True)),
    ],
)
def test_limits_name_the_way_to_raise_them(limits, ask):
    with allow(**limits), pytest.raises(LimitError, match=r"oddsmith\.allow"):
        ask()
