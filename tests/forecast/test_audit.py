import gzip
import json
import random
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from oddsmith import LimitError, OddsmithError, Stream, allow, audit
from oddsmith.forecast.audit import blocks
from oddsmith.forecast.audit.histories import _grouped
from oddsmith.randomizers import cards
from oddsmith.randomizers.families.numbered import by_results
from oddsmith.report.result import report_of
from oddsmith.sheets.source import Source
from tests.randomizers.samples import EVERY, momentum, shots

PITY = "pity:10%,soft=4,step=30%,hard=6"


def played(spec, players=20, draws=60, seed=1, **inputs):
    streams = [Stream(spec, seed=seed, player=player) for player in range(players)]
    return [
        (f"p{player}", attempt, stream.draw(**inputs))
        for attempt in range(1, draws + 1)
        for player, stream in enumerate(streams)
    ]


def log(rows, header="player,attempt,result", between=","):
    lines = [header, *(between.join(map(str, row)) for row in rows)]
    return Source("log.csv", "\n".join(lines).encode())


def one_player(results):
    return log([("ann", at, result) for at, result in enumerate(results, 1)])


def said(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("design", EVERY, ids=str)
def test_every_family_is_consistent_with_its_own_streams(design):
    found = audit(log(played(design, 8, 40)), design, alpha=0.001)
    assert (found.verdict, found.draws, found.players, found.tested) == ("consistent", 320, 8, 320)


def test_the_first_impossible_draw_is_named():
    rows = [("ann", 1, 1), ("bob", 1, 0), ("bob", 2, 0), ("ann", 2, 0), ("bob", 3, 0)]
    found = audit(log([*rows, ("ann", 3, 0), ("ann", 4, 0)]), "breaker:50%,longest=2")
    draw = found.impossible
    assert (found.verdict, found.p_value, draw.players) == ("impossible", 0, 2)
    assert (draw.place, draw.player, draw.draw, draw.allowed) == ("line 6", "bob", 3, {"a hit": 1})
    assert "where the design allows only a hit (after 2 misses)" in said(found)


def test_the_state_whose_rate_is_off_is_named_with_its_error():
    found = audit(log(played("pity:10%,soft=5,step=40%,hard=6", 50, 100)), PITY)
    state = next(check for check in found.findings if check.topic == "state")
    assert (found.verdict, state.where) == ("differs", "after 3 misses")
    assert (state.designed, state.seen) == (pytest.approx(0.4), pytest.approx(0.1, abs=0.04))


def test_the_right_rate_from_the_wrong_mechanism_differs():
    found = audit(log(played("prd:25%", 20, 100)), "dice:25%")
    assert (found.verdict, found.findings[0].topic) == ("differs", "drought")


def test_players_who_share_a_seed_are_caught():
    shared = played("dice:50%", 1, 40)
    rows = [(player, attempt, hit) for _, attempt, hit in shared for player in range(40)]
    assert "attempt" in {check.topic for check in audit(log(rows), "dice:50%").findings}


def test_one_favoured_player_is_named():
    rows = played("dice:20%", 50) + [("whale", at, at % 4 > 0) for at in range(1, 61)]
    assert audit(log(rows), "dice:20%").findings[0].where == "player whale"


def test_the_chances_of_a_hidden_state_are_those_of_the_forward_algorithm():
    # The mood is 1, 2 or 3. A hit on 5, 4 or 3 faces of 6 moves it up by one.
    found = audit(one_player([1, 1]), momentum)
    second = Fraction(5 * 4 + 4 * 3 + 3 * 2, 6 * 12)
    assert found.overall[0].designed == pytest.approx((Fraction(2, 3) + second) / 2)


def test_a_plain_die_gets_the_binomial_tail():
    found = audit(one_player([0] * 12), "dice:50%")
    assert found.overall[0].p_value == pytest.approx(2 / 2**12 / 0.4)


def test_a_pass_says_what_it_could_have_missed():
    found = audit(one_player([0, 1, 0, 0]), PITY)
    assert found.unvisited == tuple(f"after {n} misses" for n in range(2, 6))
    assert "That is no proof" in said(found)


def simulated(chances, players, draws, generator, stop=False):
    """A pity timer, written apart from the library's. With `stop`, a player leaves on a hit."""
    rows = []
    for player in range(players):
        misses = 0
        for attempt in range(1, draws + 1):
            hit = generator.random() < chances[min(misses, len(chances) - 1)]
            rows.append((player, attempt, int(hit)))
            misses = 0 if hit else misses + 1
            if hit and stop:
                break
    return log(rows)


@pytest.mark.parametrize(
    ("players", "draws", "stop"), [(80, 4, False), (80, 9, True), (2, 160, False)]
)
def test_false_alarms_stay_within_alpha(players, draws, stop):
    generator, chances = random.Random(1), [0.1, 0.1, 0.1, 0.4, 0.7, 1]
    logs = (simulated(chances, players, draws, generator, stop) for _ in range(60))
    assert sum(audit(one, PITY, alpha=0.2).verdict != "consistent" for one in logs) <= 12


def test_an_error_as_large_as_could_be_missed_is_usually_caught():
    generator = random.Random(2)
    error = audit(simulated([0.2], 4, 100, generator), "dice:20%").could_miss
    logs = (simulated([0.2 + error], 4, 100, generator) for _ in range(40))
    assert sum(audit(one, "dice:20%").verdict == "differs" for one in logs) >= 30


def test_inputs_are_read_from_their_columns():
    stream, generator = Stream(shots, seed=1), random.Random(3)
    shown = [generator.choice([20, 65, 85]) for _ in range(900)]
    rows = [("ann", at, value, stream.draw(shown=value)) for at, value in enumerate(shown)]
    assert audit(log(rows, "player,attempt,shown,hit"), shots).verdict == "consistent"
    as_dice = audit(log(rows, "player,attempt,rate,hit"), "dice:50%")
    assert as_dice.verdict == "differs"
    assert "read as percentages" in str(as_dice.doubts[0])
    with pytest.raises(OddsmithError, match="needs a column headed shown"):
        audit(one_player([1]), shots)
    with pytest.raises(OddsmithError, match=r"line 3: The input shown must be .*not '150'"):
        audit(log([("a", 1, 5, 0), ("a", 2, 150, 1)], "player,attempt,shown,hit"), shots)


@pytest.mark.parametrize("spec", ["cards:6,hit=4,top=6", f"{PITY},featured=50%"])
def test_a_log_of_what_was_dealt(spec):
    stream = Stream(spec, seed=1)
    dealt = [stream.deal() for _ in range(200)]
    assert audit(one_player(dealt), spec).verdict == "consistent"
    assert audit(one_player([*dealt, 1, 1]), spec).verdict == "impossible"


def test_items_and_the_hits_among_them():
    rows = played("bag:gem,coin=3")
    assert audit(log(rows), "deck:hits=1,misses=3", hit="GEM").verdict == "consistent"
    hits = [(player, attempt, item == "gem") for player, attempt, item in rows]
    assert audit(log(hits), "bag:gem,coin=3", hit="gem").verdict == "consistent"
    assert audit(one_player(["coin", "sword"]), "bag:gem,coin=3").verdict == "impossible"
    with pytest.raises(OddsmithError, match=r"line 3: the design has no 'coinn'. Did you mean"):
        audit(one_player(["gem", "coinn"]), "bag:gem,coin=3")


def test_rows_out_of_order_are_refused_until_sorted():
    rows = played(PITY)
    with pytest.raises(OddsmithError, match="out of order: on line 22, player p19 has attempt 59"):
        audit(log(rows[::-1]), PITY)
    assert audit(log(rows[::-1]), PITY, sort=True).states == audit(log(rows), PITY).states


def test_times_give_the_order():
    rows = [
        (player, f"2024-03-01T10:{attempt - 1:02}:00Z", hit)
        for player, attempt, hit in played(PITY)
    ]
    assert audit(log(rows, "user_id,timestamp,is_crit"), PITY).verdict == "consistent"
    with pytest.raises(OddsmithError, match="out of order"):
        audit(log(rows[::-1], "user_id,timestamp,is_crit"), PITY)


def test_after_a_gap_draws_are_tested_once_the_state_is_known():
    rows = [("ann", at, hit) for at, hit in [(1, 0), (2, 0), (7, 0), (8, 1), (9, 0), (10, 1)]]
    with pytest.raises(OddsmithError, match="1 gap: on line 4, player ann jumps from attempt 2"):
        audit(log(rows), PITY)
    found = audit(log(rows), PITY, gaps=True)
    assert (found.verdict, found.tested, len(found.doubts)) == ("consistent", 4, 1)
    late = log([("ann", at, 0) for at in range(40, 46)])
    assert audit(late, PITY, gaps=True).verdict == "impossible"


@pytest.mark.parametrize(
    "form",
    [
        "{0},{1},{2:d}", '"{0}",{1},"{2}"', "{0}; {1}; {2}", "steam:76561198000000{0}\t{1}.0\t{2}",
        '"{0}, the bold",{1},{2}', "{0},{1},{2}\n\n# a, comment, here",
    ],
)  # fmt: skip
def test_long_files_read_as_short_ones_do(form, monkeypatch):
    rows, mark = played(PITY, 12, 30), next((m for m in ";\t" if m in form), ",")
    text = log([[form.format(*row)] for row in rows], mark.join(["Player", "Try #", "Hit?"]))
    monkeypatch.setattr(blocks, "_BLOCK_BYTES", 300)
    monkeypatch.setattr(blocks, "_OPENING_BYTES", 300)
    found = audit(text, PITY)
    assert (found.players, found.states) == (12, audit(log(rows), PITY).states)


@pytest.mark.parametrize(
    "event",
    [
        lambda p, a, hit: json.dumps({"uid": p, "n": a, "crit": hit}),
        lambda p, a, hit: (
            '{"event": "move", "x": 1}\n' + json.dumps({"user": {"id": p}, "props": {"crit": hit}})
        ),
        lambda p, a, hit: f"2024-03-01 10:00:{a:02} INFO [combat] steam_id={p} did_crit={hit}",
    ],
)
def test_a_zipped_log_with_an_event_on_each_line(event):
    rows = played(PITY, 3, 20)
    data = gzip.compress("\n".join(event(*row) for row in rows).encode())
    assert audit(Source("log.gz", data), PITY).states == audit(log(rows), PITY).states


def test_rows_of_other_events_are_left_out():
    rows = played(PITY, 3, 20)
    wanted, header = audit(log(rows), PITY).states, "user_pseudo_id,event_name,crit"
    blank = [row for p, _, hit in rows for row in [(p, "move", ""), (p, "attack", hit)]]
    assert audit(log(blank, header), PITY).states == wanted
    filled = [(p, event, hit or 0) for p, event, hit in blank]
    assert audit(log(filled, header), PITY, only="event_name=attack").states == wanted
    kills = log([("kill", ""), ("kill", "gem")], "event,item")
    assert audit(kills, "loot:gem=50%").draws == 2


def test_a_column_that_would_flip_the_verdict_is_asked_about():
    rows = [(int(p[1]) // 2, p, hit) for p, _, hit in played("bag:a,b,c", 6, 10)]
    sessions = log(rows, "player,session,item")
    with pytest.raises(OddsmithError, match="only if luck starts afresh with each session"):
        audit(sessions, "bag:a,b,c")
    assert audit(sessions, "bag:a,b,c", player="player").verdict == "impossible"
    assert audit(log([row[1:] for row in rows], "game,piece"), "bag:a,b,c").players == 6


def test_ties_in_a_log_that_is_newest_first_are_turned_round():
    rows = played(PITY, 2, 40)
    pulls = [(player, (attempt - 1) // 10, hit) for player, attempt, hit in rows]
    found = audit(log(pulls[::-1], "uid,time,hit"), PITY, sort=True)
    assert found.states == audit(log(rows), PITY).states


def test_a_banner_is_logged_as_rarities():
    banner = f"{PITY},featured=50%"
    stream = Stream(banner, seed=1)
    pulls = [(5 if n else 3 + at % 2, n == 2) for at in range(60) for n in [stream.deal()]]
    assert audit(log(pulls, "rarity,is_featured"), banner).verdict == "consistent"
    lost_twice = log([*pulls, (5, False), (5, False)], "rarity,is_featured")
    assert audit(lost_twice, banner).verdict == "impossible"
    timing = audit(log([pull[:1] for pull in pulls], "rank_type"), banner)
    assert timing.verdict == "consistent" and "only their timing" in said(timing)


def test_a_draw_that_reads_like_headings_is_still_a_draw():
    rows = [("shot", "hit"), ("heal", "hit"), ("shot", "miss")] * 2
    assert audit(log(rows, "what,result"), "dice:60%").draws == 6


@pytest.mark.parametrize("draws", [4, 3000])
def test_an_accent_typed_in_two_ways_is_one_player(draws):
    rows = [(("Zo\u00eb", "Zoe\u0308")[at % 2], at + 1, at // 2 % 2) for at in range(draws)]
    assert audit(log(rows), "dice:50%").players == 1


def test_inputs_under_other_headings():
    sure = log([("goblin", 100, 2, 1), ("orc", 0, 21, 0)] * 9, "target,hit_chance,AC,hit")
    assert audit(sure, "dice:50%").verdict == audit(sure, "d20+1>=AC").verdict == "consistent"
    assert audit(sure, "dice:50%", inputs="rate=AC").verdict == "differs"


@pytest.mark.parametrize("design", ["cards:12,hit=5,top=3", "bag:1,2,3,4,5,6,7,8,9,10=3"])
def test_many_different_cards_are_followed_one_at_a_time(design):
    stream = Stream(design, seed=1)
    dealt = [stream.deal() if "cards" in design else stream.draw() for _ in range(120)]
    assert audit(one_player(dealt), design).verdict == "consistent"
    assert audit(one_player([*dealt, 3, 7, 7]), design).impossible.draw == 123
    assert audit(one_player(dealt[:12] * 40), design).verdict == "differs"  # never shuffled again


def test_hits_against_many_targets_have_the_chances_of_every_shuffle():
    targets, results = [6, 3, 2, 5, 4, 3], [True, False, True, False, True, True]
    orders = [(6, *order) for order in permutations(range(1, 6))]
    state = None
    for at, machine in enumerate(by_results(cards(6, hit=3, top=6), targets)):
        left = [order for order in orders if (order[at] >= targets[at]) == results[at]]
        [(_, state, chance)] = [move for move in machine.moves(state) if move[0] == results[at]]
        assert chance == Fraction(len(left), len(orders))
        orders = left


def test_players_whose_hashes_nearly_agree_stay_apart():
    players = np.array([1, 2, 1, 2**60, 2], np.uint64)
    assert _grouped(players).tolist() == [0, 2, 1, 4, 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("player,attempt,hit", "no draws"),
        ("player,attempt,hit\na,1,1\na,2,maybe", "line 3: 'maybe' is neither a hit nor a miss"),
        ("player,attempt,hit\na,1,1\na,2,", "line 3: hit is blank"),
        ("player,attempt,hit\na,1,1\na,2,1\na,x,1", "line 4: 'x' under attempt is not a whole"),
        ("player,attempt,hit\na,1,1\na,1,1", "attempt 1 twice, on line 2 and line 3"),
        ("player,attempt,hit\na,5,1", "starts at attempt 5"),
        ("player,attempt,hit,crit\na,1,1,0", "which column .*\n- hit: result='hit'"),
        ("player,attempt,result\na,1,hit\na,2,crit", "Name the hits"),
    ],
)
def test_bad_logs(text, words):
    with pytest.raises(OddsmithError, match=words):
        audit(Source("log.csv", text.encode()), "dice:50%")


def test_what_was_guessed_or_passed_over_is_a_doubt():
    doubts = " ".join(map(str, audit(log([("axe", 1)], "weapon,hit"), "dice:50%").doubts))
    assert all(words in doubts for words in ("passes over weapon", "one player's", "attempts"))


def test_too_many_states_are_refused():
    with allow(audit_moves=100), pytest.raises(LimitError, match="fewer rows"):
        audit(log(played(momentum)), momentum)


def test_each_verdict_is_short_and_has_a_chart():
    for design in (PITY, "dice:30%", "breaker:30%,longest=2"):
        found = audit(log(played(PITY)), design)
        assert len(str(found).splitlines()) <= 40
        assert report_of(found).pictures
        assert found.records()[0]["verdict"] == found.verdict


def test_the_word_for_a_hit_shows_which_column_has_results():
    rows = [(p, n, "5-star" if hit else "3-star", "axe") for p, n, hit in played(PITY)]
    assert audit(log(rows, "uid,pull,rarity,item"), PITY, hit="5-star").verdict == "consistent"
