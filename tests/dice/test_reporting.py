import json
from fractions import Fraction

import pytest

from oddsmith import Die, d
from oddsmith.dice.report import dice as reporting
from oddsmith.report.data import json_text
from oddsmith.report.forms import short, whole
from oddsmith.report.model import Chart, Table


def report(**named):
    return reporting.report(list(named.items()))


def outcome_table(die):
    return [block for block in short(report(roll=die)).blocks if isinstance(block, Table)][-1]


@pytest.mark.parametrize(
    ("named", "headline"),
    [
        ({"a": 3 @ d(6)}, "a averages 10.5, and 9 rolls in 10 fall between 6 and 15."),
        ({"a": d(6)}, "a averages 3.5, and runs from 1 to 6."),
        ({"a": d(1)}, "a is always 1."),
        ({"a": d(20) > 19}, "a happens 5% of the time, about 1 in 20."),
        ({"a": d(6) > 6, "b": d(6) > 0}, "a never happens; b always happens."),
        ({"a": d(6), "b": d(4) + 1}, "a and b both average 3.5."),
        ({"a": d(6), "b": d(8)}, "b has the highest average, 4.5, against 3.5 for a."),
        (
            {"a": Die(["miss", 2, 4, 6])},
            "a gives miss 25% of the time, and otherwise a number that averages 4.",
        ),
        ({"a": Die({"hit": 3, "miss": 1})}, "a gives hit 75% and miss 25% of the time."),
        (
            {"a": Die([*"abcdefgh"])},
            "a has 8 outcomes that are equally the likeliest, at 12.5% each.",
        ),
    ],
)
def test_the_headline(named, headline):
    assert report(**named).headline == headline


@pytest.mark.parametrize(
    "die", [d(6), d(100), 200 @ d(6), d(500) / 7, d(6).explode(), d(10) ** d(30), -d(300)]
)
def test_a_table_fits_a_screen_and_loses_no_chance(die):
    rows = outcome_table(die).rows
    assert len(rows) <= 24
    assert sum(row[1].value for row in rows) == pytest.approx(1, abs=1e-12)
    assert rows[0][2].value == rows[-1][3].value == 1


def test_ranges_are_round():
    assert [row[0] for row in outcome_table(d(100)).rows[:2]] == ["1 to 5", "6 to 10"]


def test_only_a_chance_that_the_tail_cannot_touch_is_called_exact():
    (wild,) = json.loads(json_text(report(wild=d(6).explode()), exact=True))["results"]
    assert (wild["mean"], wild["max"]) == ("21/5", None)
    assert wild["distribution"][5] == {"outcome": 7, "p": "1/36"}
    odd = reporting.distribution(d(6).explode() % 2)
    assert [type(entry["p"]) for entry in odd] == [float, float]
    assert "average and spread are exact" in report(wild=d(6).explode()).method


def test_records_list_every_outcome():
    records = d(100).records(exact=True)
    assert len(records) == 100
    assert records[9] | {"name": ""} == {
        "name": "",
        "outcome": 10,
        "p": "1/100",
        "at_least": "91/100",
        "at_most": "1/10",
    }


def test_outcomes_that_are_not_numbers():
    result = reporting.result("symbols", Die.symbols(["hit hit"]).joint(Die(["a"])))
    assert result["mean"] is None
    assert result["distribution"] == [{"outcome": [{"hit": 2}, "a"], "p": Fraction(1)}]
    assert "85 more are left out" in outcome_table(d(6).pool(4).rolls()).caption


def test_two_rolls_are_set_against_each_other():
    (text,) = (b.words for b in report(a=d(8), b=d(6)).blocks if hasattr(b, "words"))
    assert "a wins 56.3%, ties 12.5% and loses 31.3%" in text
    a, b = report(a=d(8), b=d(6)).results()
    assert (a["win"], a["tie"]) == (b["loss"], b["tie"]) == (Fraction(9, 16), Fraction(1, 8))


def test_tables_and_charts_say_what_they_are_about():
    blocks = whole(report(a=d(8), b=d(6))).blocks
    for kind in (Table, Chart):
        topics = [block.topic for block in blocks if isinstance(block, kind) and block.topic]
        assert topics == ["exactly", "at_least", "at_most"]


def test_a_chart_has_bars_only_for_results_that_can_happen():
    damage = (d(20) + 7 >= 20) * (20 @ d(6) + 4)
    exactly, at_least, at_most = (chart.series[0] for chart in report(a=damage).pictures)
    assert (exactly.mark, at_least.mark, at_most.mark) == ("bar", "step_before", "step")
    assert all(x in damage.weights and p for x, p in exactly.points)


def test_a_die_shows_itself():
    assert "This roll averages 3.5" in str(d(6))
    assert "&lt;b&gt;" in Die(["<b>"])._repr_html_()
    assert "1e400" in str(d(2) * 10**400)
