import random
from fractions import Fraction

import numpy as np
import pytest

from oddsmith import (
    ME,
    RIVAL,
    OddsmithError,
    allow,
    chance,
    choose,
    d,
    figures,
    roll,
    seen_only_by,
    solve,
    state,
)
from oddsmith.engine.play.averages import averages
from oddsmith.engine.play.chain import play_of
from oddsmith.engine.players.regret import regret
from tests.games import players_brute as brute

AIM = {"Ann": Fraction(3, 10), "Bob": 1, "Col": Fraction(1, 2)}


@state
def duel(alive=("Ann", "Bob", "Col")):
    """Mosteller's three-cornered duel, in which Ann may miss on purpose."""
    shooter, *others = alive
    if not others:
        return shooter
    target = choose(others + ["air"] * (shooter == "Ann"), by=shooter)
    if target != "air" and chance(AIM[shooter]):
        others.remove(target)
    return figures(shots=1) + duel((*others, shooter))


@state
def press(pot=0):
    if choose(["roll", "bank"]) == "bank" or pot >= 6:
        return figures(points=pot)
    face = roll(d(4))
    return figures(rolls=1) + (figures(bust=1) if face == 1 else press(pot + face))


@pytest.fixture(params=["fractions", "floats"])
def arithmetic(request):
    with allow(exact_edges=1 if request.param == "floats" else 150_000):
        yield request.param


@pytest.mark.parametrize("players", [2, 3, 4])
def test_games_without_loops_agree_with_backward_induction(players, arithmetic):
    rng = random.Random(players)
    for _ in range(15):
        game = brute.random_game(rng, players, 7, loops=False)
        solution = solve(brute.as_rule(game))
        assert solution.regret == 0
        for name, value in solution.figures.items():
            truth = brute.backwards(game, name)
            assert isinstance(value, Fraction) == (arithmetic == "fractions")
            assert abs(Fraction(value) - brute.mean(truth)) <= solution.error
            die = solution.distributions[name]
            listed = {x: weight / die.total for x, weight in die.weights.items()}
            assert listed == pytest.approx({x: float(p) for x, p in truth.items()})


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("leak", [True, False])
def test_games_with_loops_have_the_figures_and_the_regret_stated(players, leak, arithmetic):
    rng = random.Random(players)
    for _ in range(8):
        game = brute.random_game(rng, players, 5, loops=True, leak=leak, largest=5)
        solution = solve(brute.as_rule(game))
        play = brute.play_of(game, solution)
        assert solution.regret == pytest.approx(brute.regret(game, play), abs=1e-8)
        for name, value in solution.figures.items():
            assert value == pytest.approx(brute.average(game, play, name)[0], abs=1e-9)


def test_the_best_response_finds_the_regret_of_any_play():
    rng, positive = random.Random(5), 0
    for _ in range(25):
        game = brute.random_game(rng, 3, 5, loops=True, leak=False, largest=5)
        for _, moves in game:  # some would rather the game never ended
            for pay, _ in moves:
                pay.update({who: amount - 3 for who, amount in pay.items()})
        values = solve(brute.as_rule(game)).values
        board, graph = values.board, values.graph
        picks = np.array([rng.choice(board.edges(node)) for node in range(board.size)])
        played, play = board.played(picks), [list(range(len(moves))) for _, moves in game]
        for node in np.flatnonzero(board.kind):
            play[graph.call(node).arguments["at"]] = [picks[node] - board.first[node]]
        claims = {
            who: averages(board.worth_of(who), play_of(board, played)) for who in board.players
        }
        found = max(
            (regret(board, played, who, who, 1, claims[who].floats) for who in claims), default=0
        )
        assert found == pytest.approx(brute.regret(game, play), abs=1e-7)
        positive += found > 0
    assert positive > 10


def test_the_three_cornered_duel():
    solution = solve(duel)
    assert solution.players == ("Ann", "Bob", "Col")
    assert [solution.figures[who] for who in solution.players] == [
        Fraction(3, 10),
        Fraction(7, 10),
        0,
    ]
    assert solution.policy.at(alive=("Ann", "Bob", "Col"))[0].best == "air"
    assert "duel(alive=('Ann', 'Bob')) = " in solve(duel, explain=True).full()
    assert "Ann wins 30% of the time" in str(solution)


def test_a_game_with_no_pure_equilibrium_says_so():
    """Each would rather the next player stopped, and least of all the one after (Flesch et al.)."""

    @state
    def quitting(who=0):
        if choose(["quit", "stay"], by=who) == "quit":
            return figures({who: 1, (who + 2) % 3: 3, (who + 1) % 3: 0})
        return quitting((who + 1) % 3)

    solution = solve(quitting)
    assert solution.regret > 0.1
    assert "no pure equilibrium" in str(solution.doubts[0])


def test_a_second_equilibrium_is_a_doubt():
    @state
    def chicken(who=0):
        if choose(["yield", "wait"], by=who) == "yield":
            return figures({who: 1, 1 - who: 3})
        return chicken(1 - who) if chance("90%") else figures({0: 0})

    solution = solve(chicken)
    assert solution.regret == 0
    assert any("In another" in str(doubt) for doubt in solution.doubts)


def test_a_kingmaker_is_named_with_what_hangs_on_them():
    def court(safe=0.0):
        if choose(["risk", "settle"], by="Ann") == "settle":
            return figures(Ann=safe, Bob=1 - safe)
        return figures({choose(["Ann", "Bob"], by="Col"): 1, "Col": 0})

    solution = solve(court)
    assert solution.figures == {"Ann": Fraction(1, 2), "Col": 0, "Bob": Fraction(1, 2)}
    assert solution.ties["Ann"] == {"low": 0, "high": 1}
    assert solution.kingmakers == ["Col"]
    assert "Ann runs from 0% to 100%" in str(solution.doubts[0])
    # Here the tie never arises, but Ann settles only because it would be split.
    assert solve(court, {"safe": 0.75}).ties["Ann"] == {"low": 0.75, "high": 1}


def test_ties_that_matter_to_nobody_raise_no_doubt():
    assert not solve(
        lambda: choose([0, 1, 2], by=0) * 0 + (roll(d(2)) - 1) * choose([1], by=1)
    ).doubts


def test_figures_under_one_play(arithmetic):
    solution = solve(press, goal="points", percentile=90)
    # Best play rolls at 0, 2, 3, 4 and 5, where it is met with these chances.
    rolls = 1 + 1 / 4 + 1 / 4 + (1 / 4 + 1 / 16) + 2 / 16
    expected = {"rolls": rolls, "bust": rolls / 4, "points": 229 / 64}
    assert solution.figures == pytest.approx(expected)
    assert solution.value == solution.figures["points"]
    assert solution.percentiles["90"] == solution.distributions["points"].percentile(90)
    assert solve(press, goal="rolls", minimize=True).figures["rolls"] == 0


def test_a_rival_works_against_the_goal():
    def rule():
        return figures(points=choose([1, 2]) * choose([3, 5], by=RIVAL), turns=2)

    assert solve(rule, goal="points").figures == {"points": 6, "turns": 2}
    assert solve(rule, goal="points", minimize=True).value == 5


def test_bare_numbers_beside_figures_are_the_result():
    @state
    def rule(left=2):
        return choose([3, roll(d(6))]) if not left else figures(turns=1) + rule(left - 1)

    assert solve(rule).figures == {"turns": 2, "result": 4}


def test_policies_for_some_players_or_all():
    hasty = solve(duel, policy={"Ann": "Bob"})
    assert hasty.figures["Ann"] == Fraction(3, 10) * Fraction(3, 13) + Fraction(7, 10) * Fraction(
        3, 10
    )
    assert hasty.best_figures == solve(duel).figures
    assert solve(duel, policy="Ann=Bob").figures == hasty.figures

    def strongest(options, player):
        return max((who for who in options if who not in ("air", player)), key=AIM.get)

    assert solve(duel, policy=strongest).figures == hasty.figures
    assert solve(duel, policy=["random", "Bob=best"]).regret == 0
    assert solve(press, policy="bank").figures == {"points": 0}
    assert solve(press, policy="bank", goal="points").loss == solve(press, goal="points").value


def test_simulation_agrees_with_solving():
    for options in {}, {"policy": "random"}:
        run = solve(duel, simulate=400, seed=3, **options)
        for name, value in solve(duel, **options).figures.items():
            low, high = run.intervals[name]
            assert 1.5 * low - 0.5 * high <= value <= 1.5 * high - 0.5 * low
    assert "Likely from" in str(run)


def test_a_sweep_has_every_figure_and_a_target_for_any():
    swept = solve(press, goal="points", sweep="pot=0..5", target="bust=25%", workers=1)
    assert swept.nearest.figures["bust"] == Fraction(1, 4)
    assert [item.value for item in swept] == [
        solve(press, {"pot": n}, goal="points").value for n in range(6)
    ]
    assert swept.records()[0]["figures.bust"] == float(swept[0].figures["bust"])


def test_several_players_written_as_the_rival_raise_a_doubt():
    @state
    def race(spaces=(0, 0, 0), who=0, players=3):
        step = 2 if choose(["walk", "run"], by=RIVAL if who else ME) == "walk" else roll(d(3))
        spaces = tuple(space + step * (seat == who) for seat, space in enumerate(spaces))
        return who == 0 if spaces[who] >= 4 else race(spaces, (who + 1) % players, players)

    assert "by=who" in str(solve(race).doubts[0])
    assert not solve(race, {"players": 2}).doubts


@state
def counting(who=0):
    return figures(turns=1) + counting(choose([0], by=who))


@state
def swapping(left=2):
    return figures(turns=1) + (1 - swapping(left - 1)) if left else 1


def whispering():
    with seen_only_by(ME):
        card = roll(d(3)) - 1
    return choose([card, 2], by=2)


@pytest.mark.parametrize(
    ("rule", "options", "said"),
    [
        (press, {}, r"(?s)line \d+: This choice has no figure to serve.*goal='points'"),
        (press, {"goal": "point"}, "Did you mean 'points'"),
        (lambda: roll(d(6)), {"goal": "points"}, "only one result"),
        (lambda: figures(ann=choose([1, 2], by="Ann")), {}, "Ann chooses, but has no figure"),
        (lambda: choose([40, 50], by=0), {}, "40 is no player"),
        (lambda: choose([1, -1], by=1), {}, "-1 is no player"),
        (lambda: choose([0, 1], by=1) == 1, {}, "is no player"),
        (lambda: choose([(0, 1), 0], by=0), {}, "shared win"),
        (lambda: choose(["Ann", "Bob"]), {}, "by=name"),
        (counting, {}, "turns has no average"),
        (swapping, {}, "cannot swap the players"),
        (whispering, {}, "only between two sides"),
        (whispering, {"policy": "random"}, "only between two sides"),
        (
            lambda: figures(b=choose([1, 2], by="a") + choose([1, 2], by="b")),
            {"policy": "b=1"},
            "A chooses, but has no",
        ),
        (duel, {"policy": "Anne=air"}, "Did you mean 'Ann'"),
        (duel, {"rival": "random"}, "Name a player instead"),
        (duel, {"policy": ["random", "air"]}, "given twice"),
        (duel, {"sweep": ("alive", [("Ann", "Bob")]), "target": 0.5}, "Say which has the target"),
    ],
)
def test_bad_input_gets_one_clear_message(rule, options, said):
    with pytest.raises(OddsmithError, match=said):
        solve(rule, **options)


def test_a_number_that_nobody_chooses_by_is_a_doubt():
    solution = solve(lambda: choose([0, roll(d(3)) - 1], by=0) or 2 * chance(0.5))
    assert "nobody chooses by that number" in str(solution.doubts[0])


@pytest.mark.parametrize(
    "options",
    [
        {"goal": "points"},
        {"goal": "points", "at": {"pot": 2}},
        {"policy": "random"},
        {"simulate": 9, "policy": "roll"},
    ],
)
def test_python_has_the_keys_of_json(options):
    from oddsmith.report.result import report_of

    @state
    def plain(pot=0):
        return pot if pot > 3 or choose(["roll", "bank"]) == "bank" else plain(pot + roll(d(2)))

    for result in solve(press, **options), solve(plain, **{**options, "goal": None}):
        [record] = report_of(result).results()
        assert [key for key in record if not hasattr(result, key)] == []


def best_of(games=3, p=0.6):
    wins = {"Ann": 0, "Bob": 0}
    while max(wins.values()) <= games // 2:
        wins["Ann" if chance(p) else "Bob"] += 1
    return max(wins, key=wins.get)


def test_a_returned_name_is_a_figure_even_with_no_choices():
    assert solve(best_of).figures == {"Ann": Fraction(81, 125), "Bob": Fraction(44, 125)}
    assert solve(best_of, sweep="games=1,3,5", target="Ann=65%").nearest.setting == 3
    assert solve(best_of, {"p": 1}, simulate=10, goal="Ann").value == 1


def test_a_choice_between_words_asks_which_to_play_for():
    def fight():
        return "win" if chance(choose([0.25, 0.5])) else "lose"

    assert solve(fight, goal="win").value == Fraction(1, 2)
    with pytest.raises(OddsmithError, match="no figure to serve"):
        solve(fight)


def test_a_returned_dict_is_figures_and_its_winner_is_a_player():
    def race():
        turns = 0
        while True:
            for who in range(2):
                turns += 1
                if chance(0.5):
                    return {"winner": who, "turns": turns}

    game = solve(race)
    assert game.figures == {0: Fraction(2, 3), 1: Fraction(1, 3), "turns": 2}
    assert not game.tail


def test_numbers_returned_together_are_averaged_apart():
    said = str(solve(lambda: (chance(0.25), roll(d(6)))))
    assert "the first part happens 25% of the time and the second averages 3.5" in said
