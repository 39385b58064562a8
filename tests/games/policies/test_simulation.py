from pathlib import Path

import pytest

from oddsmith import Die, LimitError, OddsmithError, allow, chance, choose, d, roll, solve, state

EXAMPLES = Path(__file__).parents[3] / "examples"
PUSH, PIG = f"{EXAMPLES}/policies.py:push_your_luck", f"{EXAMPLES}/policies.py:pig"
BOAST, KUHN = f"{EXAMPLES}/bluffs.py:boast", f"{EXAMPLES}/bluffs.py:kuhn"


def mixed_then_best():
    return choose(["a", "b", "c"]).count("c") + choose([roll(d(4)), 2.5]) * choose([0, 1])


@pytest.mark.parametrize(
    ("rule", "settings", "players"),
    [
        (PUSH, {}, {}),
        (PUSH, {}, {"policy": "push"}),
        (PUSH, {}, {"minimize": True}),
        (mixed_then_best, {}, {"policy": "c"}),
        (PIG, {"goal": 8}, {}),
        (PIG, {"goal": 8}, {"policy": "random"}),
        (PIG, {"goal": 8}, {"rival": "hold"}),
        (PIG, {"goal": 8}, {"policy": "roll", "rival": "random"}),
        (BOAST, {}, {}),
        (BOAST, {}, {"policy": f"{EXAMPLES}/policies.py:sly"}),
        (KUHN, {}, {"rival": "random"}),
    ],
)
def test_sampling_agrees_with_solving(rule, settings, players):
    sampled = solve(rule, settings, simulate=3000, seed=1, **players)
    exact = solve(rule, settings, **players).value
    assert abs(sampled.value - exact) < 1.7 * sampled.error
    assert sampled.solved in (None, exact)


@pytest.mark.parametrize(("rule", "true"), [(lambda: roll(d(6)), 3.5), (lambda: chance(0.1), 0.1)])
def test_intervals_hold_the_truth_about_95_times_in_100(rule, true):
    intervals = [solve(rule, simulate=50, seed=seed).interval for seed in range(200)]
    assert 182 <= sum(low <= true <= high for low, high in intervals) <= 198


def test_a_chance_that_never_came_up_is_not_ruled_out():
    result = solve(lambda: chance(1e-9), simulate=100, seed=1)
    assert result.interval == pytest.approx((0, 0.037), abs=1e-4)


def test_a_seed_repeats_a_run():
    first = solve(PUSH, simulate=200, policy="random")
    assert solve(PUSH, simulate=200, policy="random", seed=first.seed) == first


@state
def long_walk(left=3000, history=0):
    return 1 + long_walk(left - 1, (7 * history + roll(d(6))) % 10**18) if left else 0


def test_a_game_too_big_and_too_deep_to_explore():
    result = solve(long_walk, simulate=3, seed=1)
    assert result.value == 3000
    assert "gave 3,000 every time" in str(result)


def test_a_tree_too_big_to_explore():
    result = solve(lambda: sum(roll(d(6)) for _ in range(300)), simulate=100, seed=1)
    assert result.interval[0] < 1050 < result.interval[1]


def test_best_play_in_such_a_game_asks_for_a_policy():
    with allow(states=10), pytest.raises(LimitError, match="say how everyone chooses"):
        solve(PIG, simulate=10)


def test_a_discounted_game_fades_out():
    @state
    def annuity():
        return 1 + 0.9 * annuity()

    assert solve(annuity, simulate=2).value == pytest.approx(10)


def test_waiting_for_ever_gains_nothing():
    @state
    def idle(place=0):
        return 5 if choose(["wait", "go"]) == "go" else idle((place + 1) % 7)

    assert solve(lambda: 2 + idle(), policy="wait", simulate=2).value == 2


def test_results_that_are_not_numbers_are_counted():
    result = solve(lambda: roll(Die(["hit", "miss"])), simulate=100, seed=1)
    assert (result.value, result.interval, result.distribution.total) == (None, None, 100)
    assert "2 different results" in str(result)


@state
def endless():
    return 1 + endless()


@state
def wordy():
    return "win"


@pytest.mark.parametrize(
    ("rule", "plays", "said"),
    [
        (endless, 2, "may never end"),
        (PUSH, 10**9, "Ask for fewer plays"),
        (PUSH, 1, "2 or more"),
        (lambda: 1 + wordy(), 2, "not a number"),
        (lambda: [roll(d(6))], 2, "cannot be an outcome"),
        (lambda: 10**400 * roll(d(6)), 9, "too large to average"),
        (lambda: 1 / (roll(d(2)) - 1), 50, "ZeroDivisionError"),
    ],
)
def test_refusals(rule, plays, said):
    with allow(sampled_steps=100_000), pytest.raises(OddsmithError, match=said):
        solve(rule, simulate=plays, seed=1)


def test_the_command(cli):
    [result] = cli.results("solve --simulate 1,000 --seed 7", BOAST)
    assert (result["plays"], result["seed"], result["solved"]) == (1000, 7, 4.575)
    assert result["interval"][0] < result["value"] < result["interval"][1]
    assert "Add --simulate" in cli.refusal("solve --seed 7", BOAST)


def test_a_policy_that_was_not_needed_is_noted():
    result = solve(PUSH, simulate=10, policy="random", rival="random")
    assert "rival=... made no difference" in str(result)
