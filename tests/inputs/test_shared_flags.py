from fractions import Fraction

import pytest

from oddsmith import OddsmithError
from oddsmith.inputs.checks import failures, read_checks
from oddsmith.inputs.percentiles import percentile_of, read_percentiles
from oddsmith.inputs.sweep_blocks import sweep_blocks
from oddsmith.inputs.sweeps import read_sweeps, settings_name
from oddsmith.report.model import Axis

RESULTS = [
    {"name": "a", "mean": Fraction(9, 2), "p_big": 0.3, "percentiles": {"90": 7}, "gap": None},
    {"name": "b", "mean": 5.0000000001, "p_big": 0.1, "percentiles": {"90": 9}, "gap": 1},
]


@pytest.mark.parametrize(
    "given", [["a=1..2", "b=5,7"], {"a": range(1, 3), "b": "5,7"}, [("a", [1, 2]), "b=5..7:2"]]
)
def test_the_last_sweep_varies_fastest(given):
    names = [settings_name(each) for each in read_sweeps(given).combinations()]
    assert names == ["a=1 b=5", "a=1 b=7", "a=2 b=5", "a=2 b=7"]


@pytest.mark.parametrize(
    ("sweeps", "words"),
    [(["a=1,2", "a=3"], "twice"), (["c=1,2"], "both"), (["a=1..99", "b=1..99"], "limit")],
)
def test_no_sweep_is_dropped(sweeps, words):
    with pytest.raises(OddsmithError, match=words):
        read_sweeps(sweeps, {"c": 1}).combinations()


def test_two_sweeps_make_a_grid_and_a_map():
    grid = read_sweeps(["a=1..2", "b=5,7"])
    table, heat = sweep_blocks(grid, Axis("Worth"), {"x": [15, 17, 25, 27]})
    assert [list(map(str, row)) for row in table.rows] == [["1", "15", "17"], ["2", "25", "27"]]
    assert (7, 2, 27) in heat.cells


@pytest.mark.parametrize(
    ("band", "found"),
    [
        ("mean=4.5..5", []),
        ("mean=4.6..", ["a has mean 4.5, below 4.6"]),
        ("p-big=..20%", ["a has p-big 30%, above 20%"]),
        ("percentiles.90=..8", ["b has percentiles.90 9, above 8"]),
        ("gap=0..2", ["a has no gap"]),
    ],
)
def test_checks(band, found):
    assert failures(read_checks(band), RESULTS) == found


@pytest.mark.parametrize(
    ("band", "words"),
    [("4..5", "KEY="), ("mean=5..4", "backwards"), ("win=45..55", "chance"), ("maen=1..2", "mean")],
)
def test_a_band_that_cannot_be_meant_is_refused(band, words):
    with pytest.raises(OddsmithError, match=words):
        failures(read_checks(band), RESULTS)


def test_percentiles():
    shares = read_percentiles(["99.9", "50%", 10], usual=[50])
    assert list(shares) == ["10", "50", "99.9"]
    assert [percentile_of([(1, 0.1), (2, 0.4), (3, 0.4)], s) for s in shares.values()] == [
        1,
        2,
        None,
    ]
