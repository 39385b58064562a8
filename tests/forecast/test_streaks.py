from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith import LimitError, OddsmithError, allow, chance, randomizer, streaks
from oddsmith.report.result import report_of

TOPPED = "deck:hits=10,misses=10,top=1"
GACHA = "pity:0.6%,soft=74,step=6%,hard=90"


def said(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize(
    ("spec", "longest", "runs", "guessable"),
    [
        ("dice:50%", None, 351.6, 0.5),
        ("deck:hits=10,misses=10", 20, 33.4, 0.617),
        (TOPPED, 10, 3.9, 0.642),
        ("prd:50%", 3, 0, 0.698),
        ("capped:50%,longest=9", 9, 0, 0.503),
    ],
)
def test_a_month_of_attacks(spec, longest, runs, guessable):
    found = streaks(spec, run=10, per_hour="1,000", hours=720, players=100)
    assert (found.draws, found.rate, found.longest) == (720_000, 0.5, longest)
    assert found.expected_runs == pytest.approx(runs, abs=0.05)
    assert found.population_runs == 100 * found.expected_runs
    assert found.predictability == pytest.approx(guessable, abs=0.0005)


def test_the_shortcut_misses_runs_that_cross_a_block():
    plain, topped = streaks("dice:50%", TOPPED, run=10, draws=720_000, shortcut=True)
    assert plain.shortcut_runs == Fraction(72_000, 1024)
    assert topped.shortcut_runs == Fraction(36_000 * 10, 92_378)
    assert round(plain.expected_runs / topped.expected_runs) == 90


def test_the_cost_of_a_gacha():
    assert streaks(GACHA, run=80).wait.mean == pytest.approx(62.2973, abs=1e-4)
    tries = streaks(GACHA, run=80, hits=7).tries
    assert tries.mean == pytest.approx(7 * 62.2973, abs=1e-3)
    assert sum(n * p for n, p in tries.distribution.items()) == pytest.approx(tries.mean, rel=1e-5)


def test_tries_with_dice_are_negative_binomial():
    tries = streaks("dice:1%", run=5, hits=3).tries
    for share, count in tries.percentiles.items():

        def fewer(draws):
            return sum(comb(draws, k) * 0.01**k * 0.99 ** (draws - k) for k in range(3))

        assert fewer(count) <= 1 - share / 100 < fewer(count - 1)
    assert tries.step == 2
    assert sum(tries.distribution.values()) + tries.tail == pytest.approx(1)


def test_players_who_meet_a_run_are_binomial():
    affected = streaks("dice:50%", run=2, draws=2, players=20).affected
    assert affected.mean == 5
    for count, p in affected.distribution.items():
        assert p == pytest.approx(comb(20, count) * 3 ** (20 - count) / 4**20, rel=1e-9)


def test_a_huge_player_base_is_summarised():
    found = streaks("dice:50%", run=10, players="1e12")
    assert len(found.affected.distribution) < 130
    assert found.affected.percentiles[50] == pytest.approx(found.players_affected, rel=1e-9)


def test_a_rate_that_is_not_the_one_shown_is_flagged():
    assert "shown as 50%, but really hits 51.61%" in said(streaks("breaker:50%,longest=4", run=4))
    assert "really" not in said(streaks("prd:25%", "capped:30%,longest=5", run=4))


@pytest.mark.parametrize(
    ("specs", "options", "words"),
    [
        (["dice:50%"], {"run": 10}, "comes to 38.5% of players with dice:50%."),
        (["dice:50%"], {"run": 10, "players": 1000}, "about 385 of 1,000 players"),
        (["dice:50%"], {"run": 11, "draws": 10}, "comes to nobody"),
        (["dice:50%"], {"run": 2000, "draws": 10**6}, "fewer than 1 player in 1e300"),
        (["dice:50%"], {"run": 3}, "nearly every player with dice:50%, 62.4 times each"),
        (["dice:0%"], {"run": 3, "draws": 10**12}, "to every player"),
        (["dice:100%"], {"run": 1}, "a miss comes to nobody with dice:100%, which never misses."),
        (["prd:50%"], {"run": 4}, "never misses more than 3 times in a row"),
        (["prd:50%", "dice:50%"], {"run": 10}, "with dice:50%, and to nobody with prd:50%."),
        (["dice:40%", "dice:50%"], {"run": 2}, "144.1 times each with dice:40%, and 125 with"),
    ],
)
def test_headlines(specs, options, words):
    assert words in report_of(streaks(*specs, **options)).headline


def test_candidates_are_charted_together():
    charts = report_of(streaks("dice:50%", TOPPED, run=8, players=500, hits=3)).pictures
    assert charts[0].title == "Tries for 3 hits"
    assert charts[1].title.startswith("Frustration against guessability")
    assert [[series.name for series in chart.series] for chart in charts] == [
        ["dice:50%", TOPPED]
    ] * 6


@pytest.mark.parametrize(("other", "mark"), [("dice:51%", "bar"), ("prd:50%", "step")])
def test_a_certain_count_of_players_does_not_flatten_the_others(other, mark):
    chart = report_of(streaks("dice:50%", other, run=10, players=5000)).pictures[2]
    assert {series.mark for series in chart.series} == {mark}


@pytest.mark.parametrize("sweep", ["25%..75%:25%", "rate=75%,25%,1/2", [0.25, 0.5, "75%"]])
def test_a_sweep_repeats_the_forecast_at_each_rate(sweep):
    points = streaks(TOPPED, run=4, sweep=sweep).sweep
    assert [point.rate for point in points] == [0.25, 0.5, 0.75]
    assert points[2].p_run == streaks("deck:hits=15,misses=5,top=1", run=4).p_run


def test_a_sweep_names_the_rates_left_out():
    found = streaks("capped:50%,longest=3", run=3, sweep="10%..90%:10%")
    assert "cannot be set to 10% or 20%" in said(found)
    assert [row["rate"] for row in found.records()][:2] == [0.3, 0.4]


def test_an_extra_that_would_be_slow_is_left_out_with_a_note():
    found = streaks("dice:1e-9", run=10)
    assert (found.wait, found.tries, found.p_run) == (None, None, pytest.approx(1))
    assert "leaves out the tries for the first hit and the wait between hits" in said(found)


def test_a_machine_that_remembers_its_last_eight_draws():
    @randomizer(start=(True,) * 8)
    def evenhanded(recent):
        hit = chance(Fraction(9 - sum(recent), 10))
        return hit, (*recent[1:], hit)

    found = streaks(evenhanded, run=8, draws=10**9)
    assert found.rate == pytest.approx(0.5)
    assert found.lucky.expected_runs == pytest.approx(found.expected_runs, rel=1e-7)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"run": 0}, "length of a run must be a whole number"),
        ({"draws": 1.5}, "number of draws must be a whole number"),
        ({"draws": 10**19}, "draws a player"),
        ({"players": 10**13}, "players; the limit"),
        ({"hours": 3}, "go together"),
        ({"hours": 3, "per_hour": 5, "draws": 9}, "not both"),
        ({"hours": 0.1, "per_hour": 5}, "less than one draw"),
        ({"hours": -1, "per_hour": 5}, "more than 0"),
        ({"hit": "7"}, "use hits="),
        ({"hits": 0}, "number of hits"),
        ({"hits": 10**17}, "fewer hits"),
        ({"sweep": "10..90:10"}, "write 10%"),
        ({"sweep": "hitz=1..5"}, "Did you mean 'hits'"),
        ({"sweep": []}, "Write a sweep like"),
        ({"sweep": True}, "Write a sweep like"),
    ],
)
def test_bad_questions(options, words):
    with pytest.raises(OddsmithError, match=words):
        streaks("deck:hits=1,misses=1", **{"run": 2, **options})


def test_bad_subjects():
    with pytest.raises(OddsmithError, match="at least one randomizer"):
        streaks(run=3)
    with pytest.raises(OddsmithError, match="cannot be set to any of the rates"):
        streaks("bag:A,B", hit="A", run=2, sweep="50%")
    with pytest.raises(LimitError, match="25,010,000 states"):
        streaks("deck:hits=5000,misses=5000", run=3)
    with allow(forecast_work=10**6), pytest.raises(LimitError, match="shorter run"):
        streaks(TOPPED, run=10)


@given(st.text("0123456789.%:,/-e", max_size=12))
def test_any_sweep_gives_an_answer_or_a_refusal(text):
    try:
        assert streaks("dice:50%", run=2, draws=3, sweep=text).sweep
    except OddsmithError as error:
        assert str(error).endswith(".")
