"""The bundled cast, against figures worked out independently."""

import re
from fractions import Fraction

import pytest

from oddsmith import balance, race
from oddsmith.report.charts import specification
from oddsmith.report.result import report_of

TURNS = {
    "killer_croc": 9.36531216265,
    "bane": 9.38167768618,
    "falcone": 8.43477744013,
    "riddler": 9.27372658334,
    "firefly": 7.90626668068,
}


@pytest.fixture(scope="module")
def alone(villains):
    return balance(villains, track=40)


@pytest.fixture(scope="module")
def pairs(villains):
    return balance(villains, track=40, pairs=True, workers=1)


def test_means_and_turns(alone):
    means = [Fraction(9, 2), Fraction(161, 36), 5, Fraction(183, 40)]
    assert [worth.mean for worth in alone][:4] == means
    assert {worth.name: worth.turns for worth in alone} == pytest.approx(TURNS)
    assert alone["killer_croc"].like_bonus == 1


def test_feel(alone):
    assert alone["falcone"].p_nothing == Fraction(1, 6)
    assert alone["falcone"].p_big == Fraction(9, 36)
    assert alone["killer_croc"].variance == Fraction(43, 12)
    assert "bane, killer_croc and riddler each average about 4.5" in " ".join(str(alone).split())


def test_policies_are_in_words(alone):
    assert "push on 1 to 4" in " ".join(alone["falcone"].policy).lower()
    assert "challenge" in " ".join(alone["riddler"].policy)
    assert "tokens left" in " ".join(alone["firefly"].policy)
    assert alone["killer_croc"].policy == ()


def test_a_bluffs_policy_is_short_and_in_a_designers_words(alone):
    assert len(alone["riddler"].policy) <= 7
    assert not re.search("ME|RIVAL|never", " ".join(alone["riddler"].policy))


def test_only_firefly_is_flagged(alone):
    assert {worth.name: worth.flags for worth in alone if worth.flags} == {"firefly": ("strong",)}


def test_the_spreadsheet_gives_the_same_figures(villains, pairs):
    sheet = balance(villains.with_suffix(".csv"), track=40, pairs=True, workers=1)
    for ours, theirs in zip(sheet, pairs, strict=True):
        assert (ours.name, ours.flags) == (theirs.name, theirs.flags)
        assert (ours.turns, ours.mean) == pytest.approx((theirs.turns, theirs.mean), rel=1e-12)
        assert ours.tokens or ours.distribution == theirs.distribution


def test_falcone_is_fireflys_best_partner(villains):
    result = balance(villains, track=40, partner="Firefly")
    assert str(result).startswith("The best partner for firefly is falcone")
    assert [w.turns for w in result] == pytest.approx([4.5614631, 5.3641524, 5.3916216, 5.4134462])
    assert result[0].token_turn.max == 36
    assert result[0].token_turn.p_nothing > 0.1


def test_pairs_are_every_legal_order(pairs):
    assert len(pairs) == 16
    assert not [worth for worth in pairs if worth.name.endswith("+firefly")]
    assert pairs["bane+falcone"].mean != pairs["falcone+bane"].mean
    assert pairs.full().count("*") == 2  # one team, and the caption


def test_synergy_is_the_gain_beyond_the_two_bonuses(pairs, alone):
    parts = alone["bane"].like_bonus + alone["falcone"].like_bonus
    assert pairs["bane+falcone"].synergy == pairs["bane+falcone"].mean - Fraction(7, 2) - parts


@pytest.mark.parametrize(
    ("first", "second", "win"),
    [
        ("killer_croc", "bane", 0.641955742478),
        ("bane", "bane", 0.645220180738),
        ("riddler", "falcone", 0.411754203218),
        ("firefly+falcone", "firefly+killer_croc", 0.733461520972),
    ],
)
def test_races(villains, first, second, win):
    assert race(villains, first, second, track=40)[0].win == pytest.approx(win, abs=1e-11)


def test_a_certain_win_is_certain(villains):
    assert [racer.win for racer in race(villains, "falcone", "riddler", track=1)] == [1, 0]


def test_a_trailing_player_gambles_more(villains):
    ahead, _, behind = race(villains, "falcone", "bane", track=40).stances
    assert ahead.rival_to_go > behind.rival_to_go
    assert ahead.p_nothing < behind.p_nothing


def test_the_matrix_averages_over_seats(villains):
    matrix, one = race(villains, track=20), race(villains, "bane", "falcone", track=20)[0]
    assert matrix["bane"].against["falcone"] == pytest.approx((one.win_first + one.win_last) / 2)
    assert matrix["falcone"].against["bane"] == pytest.approx(1 - matrix["bane"].against["falcone"])
    assert sum(standing.win for standing in matrix) == pytest.approx(5 / 2)


@pytest.mark.parametrize(
    ("target", "bonus"), [("4.5", 3), ("+1", 3), ("bane", 3), (4.3, 2), (9, 4)]
)
def test_a_sweep_finds_the_nearest_setting(villains, target, bonus):
    result = balance(villains, track=9, sweep="bonus=1..4", target=target)
    assert [worth.setting for worth in result] == [1, 2, 3, 4]
    assert result["riddler bonus=3"].mean == Fraction(183, 40)
    assert [worth.setting for worth in result.nearest] == [bonus]


def test_tokens_can_be_swept_within_teams(villains, alone):
    result = balance(villains, "firefly+bane", track=40, sweep="firefly.tokens=0..2")
    assert result[0].mean == alone["bane"].mean
    assert result[2].turns == pytest.approx(5.39162156689)


def test_every_kind_of_result_can_be_shown_and_drawn(villains, alone, pairs):
    matrix, three = race(villains, track=9), race(villains, "bane", "bane", "firefly", track=9)
    sweep = balance(villains, track=9, sweep="rolls=1..3")
    for result in (alone, alone[4], pairs, sweep, matrix, matrix[0], three, three[1]):
        assert result.records()[0]["name"].split()[0] in str(result)
        assert specification(report_of(result).pictures)
