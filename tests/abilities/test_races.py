"""What `race` and `balance` do with boards, rivals, styles of play and fits."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest

from oddsmith import OddsmithError, ability, allow, balance, choose, race, shove
from oddsmith.abilities.cast.board_sheet import read_track
from oddsmith.abilities.examples import example_text
from oddsmith.abilities.model.setup import set_up
from oddsmith.abilities.model.styles import Style
from oddsmith.abilities.racing.heats import Heat, Heats
from oddsmith.abilities.solve.running import SamplePlan
from oddsmith.sheets.source import Source
from tests.abilities import brute
from tests.abilities.whole_races import CAST


def sheet(text, name="cast.csv"):
    return Source(name, text.encode())


def rows(*lines):
    return sheet("\n".join(["name,rule,parameters", "plain,roll,", *lines]))


def wins(result):
    return [racer.win for racer in result]


DIALS = rows(
    "runner,add bonus,bonus=2", "lucky,pick one,rolls=2", "steady,change faces,faces=1; to=2"
)


@pytest.mark.parametrize(
    "bonus",
    [
        lambda me, rivals: (max(rivals) - me) // 3 % 2,
        lambda me, rivals: me in {1, 4} or rivals[0] in [2, 3],
        lambda me, rivals: (me + 1 + 1 in rivals) + (3 not in rivals) + (0.5 in rivals),
        lambda me, rivals: [0, 2, 1][sorted([me, *rivals])[1] % 3],
        lambda me, rivals: round(sum(rivals) / len(rivals) - me) > 0,
        lambda me, rivals: len(f"{me * 3}") + isinstance(me, int) - (abs(me - rivals[0]) > 1),
        lambda me, rivals: 1 if type(me) is int and me > 2 else 0,
        lambda me, rivals: (me * 10**12 + rivals[0]).bit_length() % 2,
        lambda me, rivals: 6 // (rivals[0] - me) % 2 if rivals[0] != me else -(-me // 4),
    ],
)
def test_an_ability_run_at_few_positions_is_right_at_all(bonus):
    cast = {"a": ability(lambda move, me, rivals: move() + bonus(me, rivals)), "b": CAST["plain"]}
    heats = Heats(
        set_up(cast, 6, "d2", None, None), [("a",), ("b",), ("b",)], [Style()] * 3, SamplePlan()
    )
    seat = heats.contest(Heat((0, 1, 2))).seats[0]
    positions = list(product(range(6), repeat=3))
    seat.kinds.sort(list(np.array(positions[::7], np.int32).T))
    positions *= 3  # enough for their answers to be looked up as bits
    kinds = seat.kinds.sort(list(np.array(positions, np.int32).T))
    found = [seat.kinds.turns[kind].landings[0].move - 1 for kind in kinds]
    assert found == [bonus(me, tuple(rivals)) for me, *rivals in positions]


def test_an_ability_is_run_once_for_each_answer_not_each_position():
    calls = []
    chaser = ability(lambda move, me, rivals: calls.append(1) or move() + (me < max(rivals)))
    race({"chaser": chaser}, *["chaser"] * 3, track=15)
    assert len(calls) < 15**3 / 5


@pytest.mark.parametrize(
    ("row", "python"),
    [
        ("catch up,bonus=1", "chaser"),
        ("if gap > 0 then roll + extra else roll,extra=1", "chaser"),
        ("roll + (place > 1),", "chaser"),
        ("roll + (track - space) % 3 - 1,", "closer"),
        ("push rival,spaces=2; faces=1", "pusher"),
        ("swap,faces=1", "swapper"),
        ("force reroll,tokens=1", "heckler"),
    ],
)
def test_a_row_plays_as_its_python(row, python):
    game = {"track": 5, "base": "d3", "play": "win"}
    expected = race(CAST, python, "plain", "plain", **game)
    assert wins(race(rows(f"a,{row}"), "a", "plain", "plain", **game)) == pytest.approx(
        wins(expected)
    )


def test_the_bundled_rivals_are_the_same_in_both_forms(villains):
    python, table = (
        race(villains.with_name(f"rivals.{end}"), track=8, workers=1) for end in ("py", "csv")
    )
    assert wins(python) == pytest.approx(wins(table))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Go back 3 spaces.", "back 3"),
        ("Move 2 spaces forward", "forward 2"),
        ("+2", "forward 2"),
        ("back to start", "go to 0"),
        ("ladder to 9", "go to 9"),
        ("Lose a turn", "miss a turn"),
        ("skip two turns", "miss 2 turns"),
        ("extra turn", "roll again"),
    ],
)
def test_effects_as_people_write_them(typed, read):
    track, _ = read_track(10, sheet(f"Effect;Square\n{typed};4\n", "board.csv"), None)
    assert {space: str(effect) for space, effect in track.effects.items()} == {4: read}


def test_a_column_of_other_numbers_is_passed_over_with_a_doubt():
    board = "space,effect,value\n4,back 2,7\n5,miss a turn,3"
    track, [doubt] = read_track(10, sheet(board, "board.csv"), None)
    assert [*map(str, track.effects.values())] == ["back 2", "miss a turn"]
    assert "'value'" in str(doubt)


@pytest.mark.parametrize("heading", ["amount", "to"])
@pytest.mark.parametrize("last", ["5,go to 9,9", "5,go to 9,", "5E+00,go to,9.0"])
def test_an_amount_may_have_a_column_of_its_own(heading, last):
    board = f"space,effect,{heading}\n2,back,1\n3,miss a turn,2\n4,roll again,\n{last}"
    track, doubts = read_track(10, sheet(board, "board.csv"), None)
    assert [*map(str, track.effects.values())] == [
        "back 1",
        "miss 2 turns",
        "roll again",
        "go to 9",
    ]
    assert not doubts


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("4,back 1\n25,back 1", "board.csv, row 3: Space 25 is off the track"),
        ("4,go to 21", "row 2: Space 21 is off the track"),
        ("20,back 1", "row 2: Space 20 is the finish"),
        ("4,teleport", "row 2: There is no effect called 'teleport'"),
        ("4,fowrard 2", "Did you mean 'forward 2'"),
        ("four,back 1", "row 2: Write the space as a number"),
        ("4,back 1\n4,roll again", "row 3: Space 4 already has"),
        ("2,forward 1\n8 to 13,go to 3", "board.csv, row 3: plain can be caught in a loop"),
    ],
)
def test_a_bad_board(lines, words):
    with pytest.raises(OddsmithError, match=words):
        race(CAST, "plain", "picker", track=20, board=sheet(f"space,effect\n{lines}", "board.csv"))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "def a(move, rivls):\n    return 1",
            r"line 4: a needs a value for rivls. Did you mean rivals",
        ),
        ("def a(move):\n    shove(1, -1)\n    return 1", r"line 5: a names rival 1, who is not in"),
        ("def a(move, rivals):\n    return rivals[1]", r"line 5: IndexError"),
        (
            "def a(move):\n    shove(0, 0.5)\n    return 1",
            r"line 5: shove\(\) moves a rival a whole",
        ),
        ("def a(move, me):\n    return 6 // (3 - me)", r"ZeroDivisionError(.|\n)*stood on 3"),
    ],
)
def test_a_bad_ability(rules, body, words):
    with pytest.raises(OddsmithError, match=words):
        race(rules(f"from oddsmith import shove\n@ability\n{body}"), "a", "a", track=9)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"cast": rows("a,roll + gapp,")},
            "row 3: There is no fact called 'gapp'. Did you mean 'gap'",
        ),
        ({"cast": rows("lucky,roll + gap / 4,")}, "cast.csv, row 3: 'roll . gap / 4' can show"),
        ({"landing": "rival roll again"}, "out of turn"),
        ({"play": "timmid"}, "Did you mean .timid"),
        ({"play": {"steady": "timid"}}, "no team called 'steady'"),
        ({"play": ["win", "random"]}, "given twice"),
        ({"target": "60%..70%"}, "cannot all have"),
        ({"target": "50%"}, "band of wins"),
        ({"sweep": "to=1..3"}, "put steady in the race"),
        ({"sweep": ["rolls=1..2", "lucky.rolls=2..3"]}, "the same parameter"),
    ],
)
def test_a_bad_question(options, words):
    with pytest.raises(OddsmithError, match=words):
        race(options.pop("cast", DIALS), "plain", "lucky", track=9, **options)


def test_real_players_win_less_than_best_play():
    def win(play):
        return race(brute.CAST, "push", "evens", track=12, play={"push": play})[0].win

    def careful(first, me, track):
        return "push" if first < 3 and me + first < track else "stop"

    best = win("win")
    assert all(
        win(play) < best - 1e-4 for play in ("fastest", "greedy", "timid", "random", careful)
    )
    assert win("stop") == pytest.approx(
        race(CAST | {"evens": brute.evens}, "plain", "evens", track=12)[0].win
    )


def test_a_habit_of_spending_stops_when_the_tokens_do():
    # Always 1, doubled twice: 6 spaces take 4 turns, and the rival's 5 spaces come too late.
    result = race(brute.CAST, "double", "evens", track=6, base="(1)", play={1: "spend a token"})
    assert (result[0].win, result.rounds) == (1, 4)


def test_explain_shows_when_the_lower_die_is_taken():
    choices = race(CAST, "picker", "plain", track=12, board={5: "go to 1"}, explain=True).choices
    [choice] = [choice for choice in choices if choice.after == "offered 4 or 5"]
    assert choice.spaces["4"] == [0]
    assert "push" in str(balance(brute.CAST, "push", track=9, explain=True))


def test_explain_counts_only_the_choices_that_tokens_allow():
    [choice] = race(CAST, "doubler", "plain", track=9, base="(3)", explain=True).choices
    # It wins in two turns whichever it spends on, and a tie is explained as waiting.
    assert (choice.per_race, choice.spaces) == (2, {"keep the token": [0], "spend a token": [3]})
    choices = race(CAST, "picker", "heckler", track=6, base="d3", explain=True).choices
    assert sum(c.per_race * c.shares.get("spend a token", 0) for c in choices) <= 1.01


def test_a_fact_with_a_default_is_doubted():
    cast = {"a": ability(lambda move, me=0: move() + me)}
    assert "gives me a default" in str(race(cast, "a", "a", track=4).doubts[0])


def test_a_race_too_large_is_sampled_and_the_same_anywhere():
    def sampled(**where):
        with allow(race_chances=10):
            return race(CAST, "chaser", "pusher", "plain", track=8, seed=3, **where)

    result = sampled(workers=1)
    assert "Too large to solve" in " ".join(str(result).split())
    with ThreadPoolExecutor(2) as pool:
        assert sampled(executor=pool).records() == result.records()


def test_sampled_play_is_near_to_solved_where_pairs_mislead():
    teams = ["picker", "pusher", "pusher"]
    solved, sampled = (race(CAST, *teams, track=16, simulate=n, workers=1) for n in (None, 20_000))
    assert wins(sampled) == pytest.approx(wins(solved), abs=0.015)


def test_a_secret_roll_is_out_of_a_rivals_reach():
    cast = sheet(example_text("villains.csv") + "Heckler,force reroll,tokens=1,,")
    assert "rolls in secret" in str(race(cast, "riddler", "heckler", track=6).doubts[0])


def test_a_fit_is_the_best_of_the_whole_grid():
    teams, sweep = ["runner", "lucky", "steady"], ["bonus=0..2", "rolls=1..2", "to=2..6"]
    ask = {"track": 9, "matrix": True, "workers": 1}
    every = race(DIALS, *teams, sweep=sweep, **ask)
    fit = race(DIALS, *teams, sweep=sweep, target="45%..55%", **ask)
    best = min((s for s in every if s.gap <= 0.05), key=lambda s: (s.changes, s.gap))
    assert (fit[0].name, fit[0].changes, fit[0].outside) == (best.name, 2, ())
    checked = race(DIALS, *teams, settings=dict(fit[0].settings), check="45%..55%", **ask)
    assert (wins(checked), checked.failures) == (pytest.approx([*fit[0].wins.values()]), ())
    with allow(fit_settings=2):
        beam = race(DIALS, *teams, sweep=sweep, target="45%..55%", **ask)
    assert (beam[0].name, len(beam.doubts)) == (best.name, 1)


def test_a_fit_that_fails_names_who_is_out():
    fit = race(DIALS, "plain", "runner", track=9, target="49%..51%")
    assert (fit[0].name, fit[0].outside) == ("runner.bonus=1", ("plain", "runner"))
    assert "leaves out plain" in " ".join(str(fit).split())


def test_an_ability_is_rated_as_the_bonus_that_wins_as_often():
    cast = {"seer": ability(lambda move, me, rivals: move() + 1), "pusher": CAST["pusher"]}
    cast["shy"] = ability(lambda move: shove(0, 1) or choose([move()]))
    result = balance(cast, track=12)
    assert [worth.by_wins for worth in result] == [True] * 3
    assert result["seer"].like_bonus == pytest.approx(1)
    assert result["shy"].like_bonus < 0 < result["pusher"].like_bonus
    duel = race(CAST, "pusher", "plain", track=12)[0]
    assert result["pusher"].win == pytest.approx((duel.win_first + duel.win_last) / 2)


def test_turns_on_a_board_count_those_missed_and_not_those_gained():
    one = {"one": ability(lambda move: 1)}
    board = {1: "miss 2 turns", 2: "roll again", 4: "forward 2"}
    assert balance(one, track=8, board=board, exact=True).turns == 7


def test_equal_means_need_not_win_equally(villains):
    result = balance(villains, track=40, sweep="bust=-8..0", target="killer_croc")
    assert result.nearest[0].win_against_target > 0.5
    assert "beats killer_croc" in " ".join(str(result).split())


def test_two_sweeps_are_both_used():
    result = balance(rows("a,add bonus,bonus=1"), track=9, sweep=["bonus=1..2", "faces=1,2"])
    assert [worth.name for worth in result][1:3] == ["a bonus=1 faces=2", "a bonus=2 faces=1"]


def test_advice_says_on_which_rolls_there_is_a_choice():
    [worth] = balance(rows("a,reroll,tokens=9; faces=1 to 2"), "a", track=9)
    assert "after rolling 1 or 2" in worth.policy[0]
