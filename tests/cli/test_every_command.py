"""What every analysis promises: a short answer, and advice that can be followed."""

import ast
from pathlib import Path

import pytest

from oddsmith.advice import Option
from oddsmith.cli.main import COMMANDS, oddsmith
from oddsmith.command_line import CommandLine

ROOT = Path(__file__).parents[2]
CAST = "src/oddsmith/abilities/bundled"
LINES = [
    "odds 3d6",
    "odds d100 2d50 4d25",
    "odds 'repeat(6, 4d6kh3)' --ranks",
    "odds Nd6 --sweep N=1..60",
    "cards lands=24 spells=20 --deck 60 --draw 7",
    "solve examples/bluffs.py:kuhn",
    "solve tests/promises/rules.py:push",
    "solve tests/promises/rules.py:walk",
    "solve tests/promises/rules.py:push --policy stop",
    "solve tests/promises/rules.py:push --simulate 100 --seed 1",
    f"balance {CAST}/villains.csv --track 12 --workers 1",
    f"balance {CAST}/villains.csv --track 12 --workers 1 --pairs",
    f"race {CAST}/villains.csv --track 12 --workers 1",
    f"race {CAST}/villains.csv bane falcone firefly --track 12 --workers 1",
    "streaks dice:50% deck:hits=10,misses=10 prd:50% --run 6 --players 1000",
    "tune 50% --longest 4",
    "collect examples/chest.csv --players 1000",
    "fair examples/gold_d20.txt",
    "fair examples/dice_bag.csv",
    "plan d6",
    "audit examples/crits.csv prd:25%",
]


@pytest.mark.parametrize("line", LINES)
def test_an_answer_fits_a_screen(line, cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COLUMNS", "100")
    ran = cli(line)
    assert ran.status == 0 and len((ran.out + ran.err).splitlines()) <= 40, ran.out + ran.err


def test_every_option_that_advice_names_is_a_flag():
    flags = {
        flag
        for name in COMMANDS
        for p in oddsmith.get_command(None, name).params
        for flag in p.opts
    }
    named = {
        node.args[0].value
        for path in (ROOT / "src").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Option"
        if isinstance(node.args[0], ast.Constant)
    }
    assert len(named) > 20
    assert {CommandLine().option(Option(name)) for name in named} - flags == set()
