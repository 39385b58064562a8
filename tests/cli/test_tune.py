def test_the_run_defaults_to_the_cap(cli):
    found = cli.results("tune 50% --longest 5")
    assert {result["run"] for result in found} == {5}
    assert found[0]["predictability"] < 0.52


def test_the_answer_says_what_to_do_next(cli):
    said = cli.text("tune 75% --run 4 --frustrated 50 --players 5000 --per-hour 10 --hours 5")
    assert "in 50 draws to an average of at most 50 players in 5,000" in said
    assert "oddsmith export --lang csharp" in said


def test_exact_fractions_on_request(cli):
    found = {result["name"]: result for result in cli.results("tune 50% --longest 2 --exact")}
    assert found["deck:hits=1,misses=1"]["predictability"] == "3/4"


def test_an_impossible_cap_says_what_is_possible(cli):
    assert "25% or more, or keep 10% and allow --longest 9" in cli.refusal("tune 10% --longest 3")
