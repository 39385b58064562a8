import random
from fractions import Fraction
from pathlib import Path

import pytest

from oddsmith import (
    RIVAL,
    Die,
    OddsmithError,
    allow,
    chance,
    choose,
    d,
    roll,
    seen_only_by,
    solve,
    state,
)

EXAMPLES = Path(__file__).parents[3] / "examples"
PUSH, PIG = f"{EXAMPLES}/policies.py:push_your_luck", f"{EXAMPLES}/policies.py:pig"
BOAST, KUHN = f"{EXAMPLES}/bluffs.py:boast", f"{EXAMPLES}/bluffs.py:kuhn"


def replies(result):
    return {reply.name: reply.value for reply in result.replies}


def test_always_pushing():
    result = solve(PUSH, policy="Push")
    assert (result.value, result.best, result.loss) == (Fraction(49, 12), 5, Fraction(11, 12))
    assert result.distribution.chance(0) == Fraction(15, 36)
    assert (result.rival_name, result.replies) == (None, ())


@pytest.mark.parametrize(
    "policy",
    [
        "random",
        lambda options: Die(options),
        lambda: {"stop": "50%", "push": 0.5},
        lambda: "push" if chance(0.5) else "stop",
    ],
)
def test_every_way_of_mixing_agrees(policy):
    assert solve(PUSH, policy=policy).value == (Fraction(49, 12) + Fraction(7, 2)) / 2


def test_a_policy_may_pick_an_option_that_is_a_dict():
    def shop():
        return choose([{"gold": 1}, {"gold": 2}])["gold"]

    assert solve(shop, policy=lambda options: options[0]).value == 1


@pytest.mark.parametrize(
    "policy",
    [
        "best",
        lambda first: "push" if first < 5 else "stop",
        lambda seen: ["push", "stop"][seen[0] > 4],
    ],
)
def test_the_best_policy_loses_nothing(policy):
    assert solve(PUSH, policy=policy).loss == 0


def test_a_policy_can_be_named_as_a_report_names_it():
    assert solve(PUSH, policy="always push").policy_name == "always push"
    assert solve(PUSH, policy="random play").value == solve(PUSH, policy="random").value
    assert solve(BOAST, policy="claim 6", rival="Always_believe").value == 6


def test_a_loss_is_positive_when_minimizing():
    result = solve(PUSH, policy="push", minimize=True)
    assert result.loss == result.value - solve(PUSH, minimize=True).value > 0


def two_choices():
    return choose([(1, 2), (3, 4)])[0] + choose([10, 20, 60])


@pytest.mark.parametrize(
    ("policy", "value"), [("(1,2)", 61), ("(1, 2), random", 31), ("20,10,(3, 4)", 23), (10, 13)]
)
def test_named_options_in_order_of_liking(policy, value):
    assert solve(two_choices, policy=policy).value == value


def pig_by_iteration(goal, mine, theirs):
    """The first player's chance. Each player is a test of the pot for holding, or None for best."""
    states = [
        (s, a, b, p)
        for s in (0, 1)
        for a in range(goal)
        for b in range(goal)
        for p in range(goal - a)
    ]
    wins = dict.fromkeys(states, 0.5)
    for _ in range(60):
        for seat, a, b, pot in reversed(states):
            rolls = sum(wins.get((seat, a, b, pot + face), 1) for face in range(2, 7))
            rolling = (rolls + 1 - wins[1 - seat, b, a, 0]) / 6
            holding = 1 - wins[1 - seat, b, a + pot, 0] if pot else rolling
            holds = (mine, theirs)[seat]
            wins[seat, a, b, pot] = (
                (holding if holds(pot) else rolling) if holds else max(holding, rolling)
            )
    return wins[0, 0, 0, 0]


def hold_at_4(pot):
    return "hold" if pot >= 4 else "roll"


def test_a_policy_in_pig_belongs_to_one_seat():
    def cautious(pot):
        return pot >= 4

    result = solve(PIG, {"goal": 8}, policy=hold_at_4)
    assert result.best == pytest.approx(pig_by_iteration(8, None, None))
    worths = replies(result)
    assert (
        result.value == worths["best reply"] == pytest.approx(pig_by_iteration(8, cautious, None))
    )
    assert worths["the same policy"] == pytest.approx(pig_by_iteration(8, cautious, cautious))
    assert worths["always hold"] == pytest.approx(pig_by_iteration(8, cautious, bool))
    against = solve(PIG, {"goal": 8}, rival=hold_at_4)
    assert against.value == pytest.approx(pig_by_iteration(8, None, cautious))


def test_a_large_game_is_tried_against_fewer_replies():
    with allow(reply_paths=1):
        result = solve(PIG, {"goal": 5}, policy="hold")
    assert [*replies(result)] == ["best reply"]
    assert "Not every reply was tried" in str(result)


def test_a_reply_that_never_ends_is_left_out():
    @state
    def toll():
        return choose([1, 2]) + (toll() if choose(["stay", "leave"], by=RIVAL) == "stay" else 0)

    result = solve(toll, policy=1)
    assert replies(result) == {"best reply": 1, "random play": 2, "always leave": 1}
    assert "no figure against always stay" in str(result)


def test_an_honest_boaster_is_believed():
    result = solve(BOAST, policy=f"{EXAMPLES}/policies.py:honest")
    assert (result.value, result.best) == (Fraction(7, 2), Fraction(183, 40))
    assert replies(result)["always doubt"] == Fraction(13, 2)
    assert replies(result)["random play"] == 5
    assert result.best_reply.words == ["for the rival, every time: believe"]


def test_the_first_draft_is_worth_the_same_against_every_reply():
    result = solve(
        BOAST, {"double": True}, policy=lambda rolled, double: rolled + 3 * (rolled < 4) * double
    )
    assert set(replies(result).values()) == {5}


def test_best_play_against_a_trusting_rival():
    assert solve(BOAST, rival="believe").value == 6
    assert solve(BOAST, policy=5, rival="believe").loss == 1


def test_random_play_in_kuhn_poker():
    assert solve(KUHN, policy="random").value == Fraction(-5, 12)
    assert solve(KUHN, rival="random").value == Fraction(1, 2)
    assert replies(solve(KUHN, policy="random"))["random play"] == Fraction(1, 8)


def test_choices_that_a_policy_leaves_open_are_solved():
    assert solve(KUHN, policy="check").value == Fraction(-1, 18)


@pytest.mark.parametrize("simulate", [None, 10])
def test_a_policy_cannot_see_a_secret(simulate):
    sights = set()

    def spy(seen):
        sights.add(seen)
        return "doubt"

    solve(BOAST, policy=6, rival=spy, simulate=simulate)
    assert {len(seen) for seen in sights} == {1}
    with pytest.raises(
        OddsmithError, match=r"asks for rolled, which the player does not know.*claim"
    ):
        solve(BOAST, policy=6, rival=lambda rolled: "doubt", simulate=simulate)


@pytest.mark.parametrize(
    ("policy", "said"),
    [
        ("psuh", "Did you mean 'push'"),
        ("push on 1 to 4", "write a function"),
        ("push,,stop", "several with commas"),
        ({"push"}, "an option's name, or a function"),
        ("nowhere.py:f", "no file called"),
        (f"{EXAMPLES}/policies.py:hold_at_21", "Did you mean 'hold_at_20'"),
        (lambda: "jump", "gave 'jump', but the options are: stop, push.*after: rolled 1"),
        (lambda: None, "returned None"),
        (
            lambda first: (1 // (first - 3) and "push") or "stop",
            "ZeroDivisionError.*after: rolled 3",
        ),
        (lambda: {"push": -1, "stop": 2}, "Weights must be 0 or more"),
        (lambda: {"push": "often"}, "A weight must be written like"),
        (lambda options: choose(options), "not call choose"),
        (lambda options: random.choice(options), "not deterministic"),
    ],
)
def test_a_bad_policy_is_refused(policy, said):
    with pytest.raises(OddsmithError, match=f"(?s){said}"):
        solve(PUSH, policy=policy)


def test_a_policy_with_nothing_to_choose_is_refused():
    with pytest.raises(OddsmithError, match=r"ME never has a choice.*leave out policy="):
        solve(lambda: roll(d(6)), policy="random")
    with pytest.raises(OddsmithError, match=r"RIVAL never has a choice.*leave out rival="):
        solve(PUSH, rival="random")


def test_a_name_that_is_never_offered_is_noted():
    assert "'jump', which never came up" in str(solve(PUSH, policy="jump,push"))


@pytest.mark.parametrize("simulate", [None, 10])
def test_secrets_across_states_are_refused(simulate):
    @state
    def peek():
        with seen_only_by(RIVAL):
            return roll(d(2)) == choose([1, 2])

    with pytest.raises(OddsmithError, match="across calls to @state"):
        solve(lambda: 1 + peek(), policy=lambda: 1, simulate=simulate)
    assert 1 < solve(lambda: 1 + peek(), policy="random", simulate=50, seed=1).value < 2


def test_the_command(cli):
    [result] = cli.results("solve --exact --policy push", PUSH)
    assert (result["value"], result["best"], result["loss"]) == ("49/12", "5", "11/12")
    assert "0.9167 worse than best play" in cli.text("solve --policy push", PUSH)
    rows = cli("solve --csv --policy 6", BOAST).out.splitlines()
    assert [row.split(",")[2] for row in rows[-2:]] == ["always believe", "always doubt"]


def test_results_that_are_not_numbers_cannot_be_weighed():
    with pytest.raises(OddsmithError, match="not numbers"):
        solve(lambda: choose(["win", "lose"]), policy="random")


def mostly_rolling(pot):
    return "hold" if pot >= 4 else {"roll": 3, "hold": 1}


@state
def short_pig(me=0, you=0, pot=0, goal=7):
    if me + pot >= goal:
        return 1
    if pot and choose(["roll", "hold"]) == "hold":
        return 1 - short_pig(you, me + pot, 0, goal)
    face = roll(d(3))
    return 1 - short_pig(you, me, 0, goal) if face == 1 else short_pig(me, you, pot + face, goal)


@pytest.mark.parametrize(
    "options",
    [
        {"policy": mostly_rolling},
        {"rival": "random"},
        {"policy": "hold", "rival": mostly_rolling},
        {"policy": mostly_rolling, "simulate": 200, "seed": 1},
    ],
)
def test_policies_on_the_explored_board_give_the_same_answers(options, monkeypatch):
    def figures():
        found = solve(short_pig, **options)
        replies = [reply.value for reply in getattr(found, "replies", ())]
        return [found.value, getattr(found, "best", 0), *replies]

    rewritten = figures()
    monkeypatch.setattr("oddsmith.games.policies.arena._FEW_PATHS", 0)
    monkeypatch.setattr("oddsmith.games.policies.open_games._Seating._pruned", None)
    assert figures() == pytest.approx(rewritten, abs=1e-12)


def test_the_working_of_a_policy():
    assert "ways" in solve(PUSH, policy="push", explain=True).full().lower()
    assert (
        "short_pig(0, 0, 3, 3) = 1"
        in solve(short_pig, {"goal": 3}, policy="hold", rival="hold", explain=True).full()
    )
