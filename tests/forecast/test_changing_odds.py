"""Inputs, outcomes, prices and damage, against listing every way that a few draws can go."""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from math import sqrt

import pytest

from oddsmith import Die, OddsmithError, Stream, d, odds, randomizer, roll, streaks, tune
from oddsmith.forecast.chain.explore import chain_of
from oddsmith.forecast.chain.lumping import lumped
from oddsmith.randomizers.forms import machine_of
from oddsmith.report.result import report_of
from tests.forecast.brute import average, run_lengths
from tests.randomizers.samples import shots, tiers

BANNER = "pity:0.6%,soft=74,step=6%,hard=90,featured=50%"


def said(result):
    return " ".join(str(result).split())


def dealt(size, top, draws):
    """Each way for the first cards to come, all as likely."""
    one = [((top,) if top else ()) + rest for rest in permutations(set(range(1, size + 1)) - {top})]
    return [(first + second)[:draws] for first, second in product(one, one)]


@pytest.mark.parametrize("top", [None, 3])
@pytest.mark.parametrize("in_turn", [False, True])
def test_a_numbered_deck_against_changing_targets(top, in_turn):
    lists = [(2, 4, 2, 4, 2, 4)] if in_turn else list(product((2, 4), repeat=6))
    ways = Counter(
        "".join("MH"[card >= target] for card, target in zip(cards, targets, strict=True))
        for cards in set(dealt(4, top, 6))
        for targets in lists
    )
    law = {sequence: Fraction(count, ways.total()) for sequence, count in ways.items()}
    spec = "cards:4,hit=3" + (f",top={top}" if top else "")
    found = streaks(spec, inputs={"target": [2, 4]}, in_turn=in_turn, run=3, draws=6)
    assert found.p_run == average(law, lambda way: max(run_lengths(way), default=0) >= 3)


@pytest.mark.parametrize("spec", ["cards:6,hit=2", "cards:6,hit=2,top=6", "cards:6,hit=5,top=1"])
def test_one_target_is_a_plain_deck(spec):
    plain, given = (
        streaks(spec, run=2, draws=9),
        streaks(spec, run=2, draws=9, inputs={"target": spec[12]}),
    )
    assert (given.p_run, given.predictability) == (plain.p_run, plain.predictability)
    assert given.surprise == pytest.approx(plain.surprise)


def test_prd_is_not_honest_when_its_rate_changes():
    prd, counter = streaks("prd:30%", "entropy:30%", inputs="rate=10%,50%", in_turn=True)
    assert [round(one.rate, 3) for one in prd.inputs] == [0.023, 0.707]
    assert [one.rate for one in counter.inputs] == [Fraction(1, 10), Fraction(1, 2)]
    assert "really hits 2.3% where it shows 10% and 70.7% where it shows 50%" in said(prd)
    stream = Stream("prd:30%", seed=1)
    hits = [stream.draw(rate=rate) for rate in [0.1, 0.5] * 3000]
    assert sum(hits[1::2]) / 3000 == pytest.approx(0.707, abs=0.02)


def test_the_true_rate_at_each_input_of_ones_own():
    @randomizer(start=0, inputs={"shown": [0, 50]})
    def mercy(missed, shown):
        hit = bool(missed) or roll(d(100)) <= shown
        return hit, int(not hit)

    # A draw misses at 3/4 unless the last one did, so 3/7 of draws follow a miss.
    own, plain = streaks(mercy, "dice:50%", inputs={"shown": [0, 50]})
    assert [one.rate for one in own.inputs] == [Fraction(3, 7), Fraction(5, 7)]
    assert [one.rate for one in plain.inputs] == [0, Fraction(1, 2)]
    assert (own.rate, own.shown_rate) == (Fraction(4, 7), Fraction(1, 4))


def test_values_can_be_dice_and_a_roll_can_take_them():
    found = streaks("d20+5>=AC", inputs={"AC": "2d4+10"}, run=3)
    assert found.rate == odds("d20+5 >= 2d4+10").mean
    assert found.inputs[3].share == Fraction(1, 4)


def test_notation_is_plain_dice():
    assert streaks("d20>=11", run=4).p_run == streaks("dice:50%", run=4).p_run
    assert streaks("2d6", hit=7, run=4).rate == Fraction(1, 6)


def test_tune_keeps_only_what_stays_honest():
    found = tune(inputs={"rate": "10%,50%"}, longest=20)
    assert {forecast.name.partition(":")[0] for forecast in found} == {"cards", "entropy"}
    assert all(one.rate == one.shown for forecast in found for one in forecast.inputs)
    assert "prd:30% was passed over" in said(found)
    assert "passed over: the inputs decide" in str(
        tune("75%", inputs="rate=10%,50%", longest=9).doubts[0]
    )
    with pytest.raises(OddsmithError, match="can miss 9 in a row"):
        tune(inputs="rate=10%,50%", longest=5)


@pytest.mark.parametrize("top", [None, 4])
def test_the_spread_of_total_damage(top):
    def on(card):
        return odds(f"(d4 <= {card}) * (d3 + {card})")

    totals = [sum(map(on, cards)) for cards in set(dealt(4, top, 6))]
    mean = sum(total.mean for total in totals) / len(totals)
    square = sum(total.variance + total.mean**2 for total in totals) / len(totals)
    spec = "cards:4,hit=3" + (f",top={top}" if top else "")
    found = streaks(spec, inputs="target=d4", damage="d3+card", draws=6)
    assert (found.damage.mean, found.damage.spread) == (mean, pytest.approx(sqrt(square - mean**2)))
    assert found.damage.dice_spread == pytest.approx((6 @ d(4).map(on)).spread)
    assert found.card_total.dice_spread == pytest.approx(odds("6d4").spread)


def test_a_featured_prize_takes_half_as_long_again():
    found = streaks(BANNER, hits=7, price="160 gems", percentile=99.9)
    assert found.tries.mean == pytest.approx(7 * 1.5 * 62.2973, abs=1e-3)
    assert (found.tries.percentiles[90], found.longest, found.p_run) == (801, 179, None)
    assert found.cost.percentiles[99.9] == 160 * found.tries.percentiles[99.9]
    assert report_of(found).headline.startswith("7 hits cost 104,660 gems (654.1 tries) on average")


def test_a_banner_never_loses_its_coin_toss_twice_running():
    stream = Stream("pity:20%,hard=4,featured=1/3", seed=1)
    prizes = "".join(str(stream.deal()) for _ in range(6000)).replace("0", "")
    assert "11" not in prizes
    assert prizes.count("22") and prizes.count("1") / prizes.count("2") == pytest.approx(
        2 / 3, abs=0.05
    )


def test_tiers_are_forecast_by_which_of_them_hit():
    assert streaks(tiers, hit=["epic", "rare"], run=3).longest == 3
    assert streaks(tiers, hit="epic", run=3).longest is None


def test_states_that_behave_alike_are_merged():
    @randomizer(start=(0, 0, 0, 0))
    def recent(last):
        piece = roll(Die({piece: 1 if piece in last else 3 for piece in range(5)}))
        return piece, (*last[1:], piece)

    chain = chain_of(machine_of(recent, 0), "recent")
    assert len(lumped(chain)) < len(chain) / 10
    found = streaks(recent, hit=0, run=2, draws=2)
    assert found.rate == pytest.approx(1 / 5)
    assert found.p_run == Fraction(12, 13) * Fraction(10, 11)


def test_any_setting_can_be_set_or_swept():
    found = streaks("pity:1%,hard=9", sweep=["hard=5,7", "rate=1%,2%"], run=3)
    assert [forecast.longest for forecast in found] == [4, 4, 6, 6]
    assert (found[1].name, found[1].settings) == (
        "pity:2%,hard=5",
        {"hard": 5, "rate": Fraction(1, 50)},
    )
    cycle = randomizer(start=0)(lambda n, every=3: (n == 0, (n + 1) % every))
    assert streaks(cycle, settings={"every": 5}, run=2).rate == Fraction(1, 5)
    assert streaks("d20>=AC", settings={"AC": 16}, run=2).rate == Fraction(1, 4)


def test_two_forecasts_say_how_much_rarer_runs_are():
    found = streaks(
        "dice:50%", "deck:hits=10,misses=10,top=1", run=10, draws=720_000, shortcut=True
    )
    report = report_of(found)
    assert "90 times rarer" in report.headline
    poisson = next(chart for chart in report.pictures if chart.topic == "shortcut").series[1]
    assert dict(poisson.points)[70] == pytest.approx(0.517, abs=0.001)


@pytest.mark.parametrize(
    ("spec", "options", "words"),
    [
        (shots, {}, "takes shown with each draw.*inputs={'shown': '25,50,75'}"),
        (shots, {"inputs": "shown=35,101"}, "shown must be one of its 21 values"),
        (shots, {"inputs": ["shown=35", "cover=1"]}, "no input called cover"),
        (shots, {"inputs": ["shown=35", "shown=40"]}, "gives shown twice"),
        ("deck:hits=1,misses=1", {"inputs": "rate=10%"}, "Its odds are fixed"),
        ("prd:10%", {"inputs": "rate=150%"}, "from 0% to 100%"),
        ("prd:10%", {"inputs": "armour=12"}, "It takes rate"),
        ("prd:10%", {"inputs": "rate"}, "NAME=VALUES"),
        ("prd:10%", {"in_turn": True}, "needs values"),
        ("prd:10%", {"price": "lots"}, "Write the price"),
        ("prd:10%", {"damage": "d6"}, "numbered deck"),
        ("prd:10%", {"settings": {"hard": 3}}, "no setting called 'hard'"),
        ("loot:a=60%,b=50%", {"hit": "a"}, "110%, which is over 100%"),
    ],
)
def test_refusals(spec, options, words):
    with pytest.raises(OddsmithError, match=words):
        streaks(spec, run=3, **options)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: streaks("dice:50%", run=10, players=1000),
        lambda: streaks("dice:50%", "prd:50%", "cards:20,hit=11", run=5, players=99, shortcut=True),
        lambda: streaks(BANNER, "dice:1%", hits=2, price=3),
        lambda: streaks("cards:20,hit=11", inputs="target=d20", run=5),
        lambda: tune("50%", longest=5),
    ],
)
def test_reports_are_short(ask):
    assert len(str(ask()).splitlines()) <= 40


def test_the_chance_within_a_budget_and_the_unluckiest_player():
    found = streaks("dice:10%", hits=1, draws=20, players=1000)
    assert found.p_in_time == pytest.approx(1 - 0.9**20)
    assert (1 - 0.9 ** (found.unluckiest - 1)) ** 1000 < 0.5 <= (1 - 0.9**found.unluckiest) ** 1000
    assert "The chance of a hit within 20 draws is 87.8%" in said(found)
