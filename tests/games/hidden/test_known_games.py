from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest

from oddsmith import ME, RIVAL, OddsmithError, allow, choose, d, roll, seen_only_by, solve
from oddsmith.games.hidden import linear_programme

BLUFFS = Path(__file__).parents[3] / "examples" / "bluffs.py"


def solved(name, **settings):
    return solve(f"{BLUFFS}:{name}", settings)


def mix(result, player, *seen):
    [found] = [x for x in result.policy if (x.by, x.seen) == (player, seen)]
    return {option: p for option, p in zip(found.options, found.p, strict=True) if p}


def test_rock_paper_scissors():
    result = solved("rock_paper_scissors", rock_wins=2)
    assert (result.value, result.automatic, result.dull) == (0, False, False)
    assert mix(result, ME) == {"rock": 0.25, "paper": 0.5, "scissors": 0.25} == mix(result, RIVAL)


def test_kuhn_poker():
    result = solved("kuhn")
    assert result.value == Fraction(-1, 18)
    assert mix(result, RIVAL, 12, "bet")["call"] == Fraction(1, 3)
    assert mix(result, RIVAL, 11, "check")["bet"] == Fraction(1, 3)
    [king] = [x for x in result.policy if x.seen == (13, "bet")]
    assert (king.options, king.worths, king.never) == (("fold", "call"), (1, -2), ("fold",))


def test_leduc_poker():
    result = solved("leduc")
    assert float(result.value) == pytest.approx(-0.085606424078, abs=1e-12)
    assert (result.exploitability, result.automatic) == (0, False)
    assert mix(result, RIVAL, (11, "hearts"), "bet") == mix(result, RIVAL, (11, "spades"), "bet")
    assert "more: .records() lists every situation" in " ".join(str(result).split())


def test_liars_dice_with_three_faces():
    assert solved("liars_dice", sides=3).exploitability == 0


def test_the_final_boast_is_a_real_bluff():
    result = solved("boast")
    assert (result.value, result.automatic, result.dull) == (Fraction(183, 40), False, False)
    doubts = [mix(result, RIVAL, claim)["doubt"] for claim in (4, 5, 6)]
    assert doubts == [Fraction(1, 4), Fraction(2, 5), Fraction(1, 2)]
    assert result.never == {ME: ("claim 1", "claim 2"), RIVAL: ()}
    assert result.distribution.chance(0) == Fraction(271, 2400)
    assert "dull" not in str(result)


def test_its_first_draft_is_dull():
    result = solved("boast", double=True)
    assert (result.value, result.automatic, result.rival_matters) == (5, True, False)
    assert result.policy.words[:3] == [
        f"when rolled is {low} or {low + 3}: claim {low + 3}" for low in (1, 2, 3)
    ]
    assert result.dull
    assert "This design is dull" in str(result)


def matrix(table):
    def rule():
        with seen_only_by(ME):
            row = choose(range(len(table)))
        return table[row][choose(range(len(table[0])), by=RIVAL)]

    return rule


def test_a_saddle_point_is_dull_although_the_rival_matters():
    result = solve(matrix([[1, 2], [0, 3]]))
    assert (result.dull, result.rival_automatic, result.rival_matters) == (True, True, True)
    assert "both players have automatic strategies" in " ".join(str(result).split())


def test_an_automatic_strategy_is_found_among_mixed_ones():
    result = solve(matrix([[3, -1], [-1, 3], [1, 1]]))
    assert mix(result, ME) == {2: 1}
    assert result.never[ME] == ()


def test_past_the_budget_automatic_is_not_guessed():
    with allow(automatic_steps=1):
        result = solve(matrix([[1, -1], [-1, 1]]))
    assert result.automatic is None
    assert "automatic_steps" in str(result)


def test_one_chooser_is_not_called_dull():
    def guess():
        with seen_only_by(RIVAL):
            rolled = roll(d(3))
        return choose([1, 2]) <= rolled

    result = solve(guess)
    assert (result.automatic, result.dull) == (True, False)
    assert "Only ME has a choice" in str(result)


def test_results_beyond_the_range_of_a_float_stay_exact():
    assert solve(matrix([[10**400, 0], [0, 1]])).value == Fraction(10**400, 10**400 + 1)


def test_when_highs_gives_up(monkeypatch):
    monkeypatch.setattr(linear_programme, "_TOLERANCES", {"maxiter": 0, "presolve": False})
    assert solved("boast").value == Fraction(183, 40)
    with allow(exact_options=1), pytest.raises(OddsmithError, match="could not be solved"):
        solved("boast")


def test_keys_are_those_of_a_game_with_no_secrets(cli):
    [bluff] = cli.results("solve", f"{BLUFFS}:boast")
    [plain] = cli.results("solve", f"{BLUFFS.with_name('policies.py')}:push_your_luck")
    assert plain.keys() - bluff.keys() <= {"states"}
    assert plain["policy"][0].keys() - bluff["policy"][0].keys() == {"state", "best"}
    assert plain["policy"][0]["options"][0].keys() <= bluff["policy"][0]["options"][0].keys()


def test_the_working_shows_why_the_rival_may_mix():
    said = str(solve(f"{BLUFFS}:boast", explain=True))
    assert "doubt: (3 x 0 + 4 x 7) / 7 = 4" in said
    assert "= 183/40" in said
    assert "no working to show" in str(solve(f"{BLUFFS}:liars_dice", {"sides": 4}, explain=True))


def test_the_command(cli, tmp_path):
    [result] = cli.results("solve --exact", f"{BLUFFS}:boast")
    assert (result["value"], result["exploitability"], result["automatic"]) == (
        "183/40",
        "0",
        False,
    )
    assert sum(Fraction(row["p"]) for row in result["distribution"]) == 1
    assert cli.results("solve --minimize --exact", f"{BLUFFS}:kuhn")[0]["exploitability"] == "0"
    table = cli("solve --csv", f"{BLUFFS}:boast").out.splitlines()
    assert table[0] == "name,value,after,line,by,reached,reach,option,p,worth,never"
    assert len(table) == 1 + 6 * 6 + 6 * 2
    cli.text("solve", f"{BLUFFS}:boast", "--plot", tmp_path / "boast.svg")
    assert (
        "How often ME takes each option"
        in ElementTree.parse(tmp_path / "boast.svg").getroot().itertext()
    )


def test_every_situation_is_listed_even_after_a_slip_of_ones_own():
    policy = solve(f"{BLUFFS}:kuhn").policy
    assert len(policy) == 12
    [king] = [x for x in policy if x.seen == (13, "check", "bet")]
    assert dict(zip(king.options, king.p, strict=True)) == {"fold": 0, "call": 1}
