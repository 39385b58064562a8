from pathlib import Path

import pytest

CHEST = Path(__file__).parents[2].joinpath("examples/chest.csv").as_posix()


def test_a_sweep_is_checked(cli):
    line = f"collect {CHEST} --want legendary --sweep Legendary=2%,5% --check mean=..100"
    ran = cli(line)
    assert ran.status == 1 and "Legendary=0.02 has mean 150" in ran.err


@pytest.mark.parametrize(
    ("asked", "mean"),
    [
        ("bag:a,b,c", 3),
        ("bag:a,b,c --want a=2 --rolls 2", 8 / 3),
        ("dice:25% --want hit=2", 8),
        ("pity:0.6%,soft=74,step=6%,hard=90", 62.2973),
        ("d6! --want 7", 36),
    ],
)
def test_dice_and_randomizers(cli, asked, mean):
    assert cli.results(f"collect {asked}")[0]["mean"] == pytest.approx(mean, rel=1e-6)


def test_a_large_bag_is_simulated_and_says_so(cli):
    items = ",".join(f"card{n}" for n in range(30))
    [found] = cli.results(f"collect bag:{items} --simulate 20")
    assert (found["mean"], found["method"], found["simulated"]) == (30, "simulation", 20)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (f"{CHEST} --want rop", "Did you mean 'Rope'"),
        (f"{CHEST} --want rope --want Rope", "Rope=2"),
        (f"{CHEST} --set Legendary=0 --want 'Storm hammer'", "can never drop"),
        (f"{CHEST} --set Legendary=50%", "over 100%"),
        ("d6!", "--want"),
        ("d6 --table x", "for a loot sheet"),
        ("bag:a,b --protect", "rules of its own"),
        ("nowhere.csv", "no file"),
        ("d6 --want 1=1e9", "limit"),
    ],
)
def test_refusals(cli, asked, words):
    assert words in cli.refusal(f"collect {asked}")
