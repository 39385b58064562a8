import pytest

from oddsmith import balance
from oddsmith.rolls import Source


def cast(*rows, **options):
    text = "\n".join(["name,rule,parameters", *rows])
    return balance(Source("cast.csv", text.encode()), track=30, **options)


def flags(result):
    return {worth.name: set(worth.flags) for worth in result if worth.flags}


def test_outliers_both_ways():
    result = cast("a,d6", "b,d4+1", "c,d2+2", "fast,d20", "slow,d3")
    assert "strong" in flags(result)["fast"]
    assert flags(result)["slow"] == {"weak", "dominated", "harmful"}
    assert "slow is worse than no ability" in " ".join(result.findings)


def test_a_lower_mean_alone_is_not_dominated():
    assert flags(cast("steady,d2+3", "wild,d10")) == {}


def test_dominated_means_however_it_is_played():
    # Pushing can reach 12, which +2 never does; the plain die has no such way out.
    result = cast("plus,add bonus,2", "pusher,push your luck", "plain,d6")
    assert "dominated" not in flags(result).get("pusher", ())
    assert "plain is dominated by plus" in " ".join(result.findings)


def test_the_first_draft_of_riddler_is_dull_and_the_final_one_is_not():
    result = cast("draft,bluff,times=2", "final,bluff,bonus=3")
    assert result["draft"].mean == 5
    assert "dull" in result["draft"].flags
    assert "dull" not in result["final"].flags


def test_a_pair_that_cannot_be_solved_stops_no_other():
    result = cast("liar,bluff,bonus=3", "spender,tokens,times=2", "stuck,0", pairs=True)
    assert "cannot use the tokens of spender" in result.unsolved["liar+spender"]
    assert "never moves" in result.unsolved["stuck+liar"]
    assert result["spender+liar"].synergy is not None
    assert "Could not be solved" in str(result)
    assert {row["name"] for row in result.records() if row["problem"]} == set(result.unsolved)


def test_pairs_are_flagged_too_and_like_findings_share_a_sentence():
    rows = "draft,bluff,times=2", "plus,add bonus,1", "more,add bonus,2", "tank,d3"
    result = cast(*rows, pairs=True)
    assert "dull" in result["plus+draft"].flags
    assert {"redundant", "dominated", "harmful"} <= set(result["tank+plus"].flags)
    assert "redundant" not in result["plus+tank"].flags
    assert sum("the partner adds nothing" in finding for finding in result.findings) == 1


def test_a_sweep_says_when_it_changes_both_members_of_a_team():
    rows = "plus,add bonus,1", "more,add bonus,2"
    assert "plus and more together" in cast(*rows, pairs=True, sweep="bonus=1,2").notes[0]
    assert not cast(*rows, pairs=True, sweep="plus.bonus=1,2").notes


def test_a_long_list_of_teams_is_cut_on_screen_only():
    result = cast(*(f"a{n},change faces,faces={n}; to={n + 2}" for n in range(1, 10)), pairs=True)
    assert len(result.records()) == 72
    assert "more)" in str(result)


def test_a_setting_that_fails_is_listed():
    result = cast("plus,add bonus,1", sweep="bonus=-6,0,1")
    assert [worth.like_bonus for worth in result] == [0, 1]
    assert "never moves forward" in result.unsolved["plus bonus=-6"]


@pytest.mark.parametrize(
    ("band", "failures"),
    [
        ("3.5..4.5", ()),
        ("4..", ("a has mean 3.5, below 4",)),
        ("like_bonus=..0.5", ("b has like_bonus 1, above 0.5",)),
        ("p_big=0..10%", ("b has p_big 16.67%, above 10%",)),
    ],
)
def test_bands(band, failures):
    assert cast("a,d6", "b,d6+1", check=band).failures == failures
