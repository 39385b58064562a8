"""A game that cannot fit is refused long before it reaches a limit, and one that can is not."""

from itertools import count

import pytest

from oddsmith import LimitError, allow, chance, choose, d, roll, solve, state
from oddsmith.games.explore import census, runaway, size_limits


@pytest.fixture(autouse=True)
def hasty(monkeypatch):
    """A clock that ticks whenever it is read, so that the tests do the same on any computer."""
    ticks = count()
    for module in (census, size_limits):
        monkeypatch.setattr(module, "process_time", lambda: next(ticks) / 5000)
    monkeypatch.setattr(size_limits, "_FIRST_LOOK", 0.001)
    monkeypatch.setattr(size_limits, "_LOOKING", 1000)
    monkeypatch.setattr(size_limits, "_SMALL", 5000)
    monkeypatch.setattr(runaway, "_MANY_RECORDS", 500)


@state
def climbers(a=0, b=0, c=0, lucky=False, top=300):
    if max(a, b, c) >= top:
        return 0
    return 1 + climbers(a + roll(d(3)), b + roll(d(2)), c + chance(0.5), not lucky, top)


@state
def greed(pot=0, cap=0):
    if (cap and pot >= cap) or choose(["on", "stop"]) == "stop":
        return pot
    gain = roll(d(10)) * roll(d(10))
    return 0 if gain < 10 else greed(pot + gain, cap)


def test_a_vast_game_is_refused_with_its_size_and_the_arguments_to_blame():
    with allow(states=15_000), pytest.raises(LimitError) as caught:
        solve(climbers)
    said = str(caught.value)
    assert said.startswith("Going by a sample of its plays")
    assert "most different values are a (30" in said
    assert "top" not in said
    assert "simulate=10000" in said
    assert caught.value.limit == "states"


def test_a_game_that_only_just_fits_is_solved():
    whole = solve(climbers, {"top": 14})
    with allow(states=whole.states):
        assert solve(climbers, {"top": 14}).value == whole.value


def test_a_runaway_is_found_without_following_every_path():
    with allow(runaway_moves=10_000):
        with pytest.raises(LimitError, match="because pot grows"):
            solve(greed)
        assert solve(greed, {"cap": 310}).value == solve(greed, {"cap": 300}).value
