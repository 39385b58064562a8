"""Races with boards and rivals, against a brute force over generated casts and boards."""

import os
import random

import pytest

from oddsmith import race
from oddsmith.abilities.solve import running
from tests.abilities.whole_races import CAST, ON_RIVALS, WholeRace

EFFECTS = ["forward 2", "back 2", "go to 1", "miss a turn", "roll again"]
LANDINGS = [None, None, None, *EFFECTS, "rival back 2", "rival miss a turn", "rival forward 1"]
SEEDS = range(int(os.environ.get("RACE_SEEDS", "10")))


def generated(seed):
    luck = random.Random(seed)
    seats = luck.choice([2, 2, 3])
    track, names = luck.randint(4, 7) if seats == 2 else 4, list(CAST)
    teams = []
    for _ in range(seats):
        teams.append(luck.sample(names, luck.choice([1, 1, 2]) if seats == 2 else 1))
        if "heckler" in teams[-1]:  # two of them beneath a picker are too slow by brute force
            names.remove("heckler")
    spaces = luck.sample(range(1, track), luck.randint(0, 2))
    board = {space: luck.choice(EFFECTS) for space in spaces}
    at_random = [seat for seat in range(seats) if luck.random() < 0.2]
    return teams, track, board, luck.choice(LANDINGS), at_random


def raced(teams, track, board=None, landing=None, at_random=(), **more):
    play = ["win", *(f"{seat + 1}=random" for seat in at_random)]
    names = map("+".join, teams)
    return race(
        CAST, *names, track=track, base="d3", board=board, landing=landing, play=play, **more
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_races(seed):
    game = generated(seed)
    result, brute = raced(*game), WholeRace(*game)
    assert [racer.win for racer in result] == pytest.approx(brute.wins(), abs=1e-8)
    for seat, racer in enumerate(result):
        assert racer.win_first == pytest.approx(brute.wins(seat)[seat], abs=1e-8)
        assert racer.error < 1e-9


@pytest.mark.parametrize(
    "game",
    [
        ([["chaser"], ["pusher"]], 6, {2: "roll again", 4: "miss a turn"}, "rival back 2"),
        ([["tower"], ["tripper"], ["closer"]], 4, {1: "forward 2"}, "roll again"),
    ],
)
def test_lengths_and_leaders(game):
    result = raced(*game)
    expected = WholeRace(*game).rounds_and_upset()
    assert (result.rounds, result.leader_loses) == pytest.approx(expected, abs=1e-8)


def test_a_field_on_a_board_needs_no_table():
    teams, board = (
        [["plain"], ["closer"], ["plain"]],
        {1: "roll again", 2: "miss a turn", 4: "back 1"},
    )
    result = race(CAST, *(name for [name] in teams), track=5, base="d3", board=board)
    brute = WholeRace(teams, 5, board)
    assert result[0].play == "fastest"
    plain = [["plain"]] * 3, 5, board
    assert [r.win for r in raced(*plain)] == pytest.approx(WholeRace(*plain).wins(), abs=1e-8)
    assert [racer.win for racer in result] == pytest.approx(brute.wins(), abs=1e-8)
    assert (result.rounds, result.leader_loses) == pytest.approx(brute.rounds_and_upset(), abs=1e-8)


def test_rivals_abilities_stack_outwards_from_the_next_to_move():
    game = [["plain"], [ON_RIVALS[0]], [ON_RIVALS[1]]], 4
    assert [racer.win for racer in raced(*game)] == pytest.approx(WholeRace(*game).wins(), abs=1e-9)


def test_facts_are_as_they_stand_when_an_ability_is_called():
    game = [["picker", "pusher", "chaser"], ["tower", "chaser"]], 5
    assert [racer.win for racer in raced(*game)] == pytest.approx(WholeRace(*game).wins(), abs=1e-9)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_sampling_agrees_with_solving(seed):
    game = generated(seed)
    solved, sampled = raced(*game), raced(*game, simulate=20_000, workers=1)
    for exact, estimate in zip(solved, sampled, strict=True):
        assert abs(exact.win - estimate.win) < 2 * estimate.error


def test_the_length_of_a_large_solved_race_is_sampled(monkeypatch):
    game = [["swapper"], ["pusher"], ["picker"]], 6, {2: "roll again", 4: "miss a turn"}, "back 1"
    followed = raced(*game)
    monkeypatch.setattr(running, "_MOST_FOLLOWED", 0)
    sampled = raced(*game)
    assert (sampled[0].win, sampled.length_races) == (followed[0].win, 40_000)
    assert sampled.rounds == pytest.approx(followed.rounds, abs=0.03)
    assert sampled.leader_loses == pytest.approx(followed.leader_loses, abs=0.01)
