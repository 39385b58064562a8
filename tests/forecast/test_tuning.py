from fractions import Fraction

import pytest

from oddsmith import LimitError, OddsmithError, allow, streaks, tune
from oddsmith.forecast.tuning.goal import share_of


def families(found):
    return [forecast.name.partition(":")[0] for forecast in found]


@pytest.mark.parametrize(
    ("rate", "longest"),
    [("1/2", 5), ("1/4", 3), ("1/3", 4), ("37/100", 4), ("999/1000", 1), ("3/500", 300), ("1", 0)],
)
def test_every_answer_keeps_the_rate_and_the_cap(rate, longest):
    found = tune(rate, longest=longest)
    for forecast in found:
        assert forecast.rate == pytest.approx(Fraction(rate), rel=1e-11)
        assert forecast.longest <= longest
    assert "capped" in families(found) or rate == "1"
    guessable = [round(float(forecast.predictability), 9) for forecast in found]
    assert guessable == sorted(guessable)


def test_each_name_is_a_spec_with_the_same_forecast():
    for forecast in tune("40%", longest=4, run=3, draws=50):
        again = streaks(forecast.name, run=3, draws=50)
        assert (again.rate, again.p_run) == (forecast.rate, forecast.p_run)


def test_every_family_is_searched_and_takes_its_loosest_setting():
    found = tune("50%", longest=6)
    assert set(families(found)) == {"breaker", "capped", "pity", "prd", "deck", "split", "entropy"}
    names = {forecast.name for forecast in found}
    assert {"capped:50%,longest=6", "deck:hits=3,misses=3", "deck:hits=6,misses=6,top=1"} <= names


def test_of_two_that_are_as_guessable_the_more_random_is_first():
    first, second, *_ = tune("75%", longest=5)
    assert first.predictability == pytest.approx(second.predictability)
    assert first.name == "capped:75%,longest=5"


def test_a_rounding_error_does_not_put_an_awkward_name_first():
    assert tune("99%", longest=5)[0].name == "capped:99%,longest=5"


def test_a_lowered_chance_is_explained_and_its_true_rate_is_not_rounded():
    found = tune("50%", longest=5)
    assert found[0].shown_rate == Fraction(1, 2) != found[0].rate
    words = " ".join(str(found).split())
    assert "51.7% of the time, against 52.8% for capped:50%,longest=5." in words
    assert "lowered until the true rate is 50%, to 11 digits" in words


def test_a_budget_is_spent_but_not_overspent():
    found = tune("75%", run=6, frustrated=100, players=10_000)
    assert all(forecast.players_affected <= 100 for forecast in found)
    assert found["deck:hits=15,misses=5"].players_affected > 90
    assert streaks("deck:hits=18,misses=6", run=6).p_run > 0.01


@pytest.mark.parametrize("budget", ["1%", 0.01, "1/100", "1,000"])
def test_ways_to_give_a_budget(budget):
    assert share_of(budget, 100_000) == Fraction(1, 100)


def test_plain_dice_win_when_they_are_within_the_budget():
    assert tune("90%", run=6, frustrated="1%", draws=200)[0].name == "dice:90%"


def test_a_budget_of_nobody_rules_runs_out():
    assert all(f.longest < 4 for f in tune("50%", run=4, frustrated=0))


def test_a_family_past_a_limit_is_passed_over_with_a_note():
    with allow(forecast_states=20):
        found = tune("25%", longest=12)
    assert "capped" in families(found)
    assert "One family was passed over" in str(found)


def test_when_every_family_is_past_a_limit_the_limit_is_named():
    with allow(forecast_states=3), pytest.raises(LimitError, match="forecast_states"):
        tune("10%", longest=12)


@pytest.mark.parametrize(
    ("rate", "goal", "words"),
    [
        ("10%", {"longest": 3}, "rate to 25% or more, or keep 10% and allow longest=9"),
        ("30%", {"longest": 2}, r"1/3 \(about 33.3%\)"),
        ("10%", {"run": 5, "frustrated": "1%"}, "nearest, .* rate to 20% .* runs of 10 or more"),
        ("0%", {"longest": 3}, "every draw misses"),
        ("150%", {"longest": 3}, "from 0% to 100%"),
        ("50%", {}, "Say what to aim for"),
        ("50%", {"longest": -1}, "whole number"),
        ("50%", {"frustrated": "1%"}, "how many misses in a row"),
        ("50%", {"frustrated": 20, "run": 5}, "out of how many"),
        ("50%", {"frustrated": "120%", "run": 5}, "from 0% to 100%"),
        ("50%", {"frustrated": 2.5, "run": 5, "players": 9}, "whole number"),
    ],
)
def test_refusals_say_what_is_possible(rate, goal, words):
    with pytest.raises(OddsmithError, match=words):
        tune(rate, **goal)
