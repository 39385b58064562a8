"""The games of docs/game-recipes.md, against published values or plain recursion.

Farkle's published value, 446.57, is checked where the page itself is run.
"""

import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from oddsmith import solve
from oddsmith.rules.loading import Script

PAGE = (Path(__file__).parents[2] / "docs" / "game-recipes.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r'```python title="(\w+)\.py"\n(.*?)```', PAGE, re.DOTALL))


def recipe(name, change=lambda text: text):
    return Script(f"{name}.py", change(FILES[name])).run()


@cache
def brew(bag, pot=0, white=0):
    if white > 7:
        return Fraction(pot, 2)
    draws = (
        brew(bag[:at] + bag[at + 1 :], pot + size, white + size * is_white)
        for at, (is_white, size) in enumerate(bag)
    )
    return max(pot, sum(draws) / Fraction(len(bag))) if bag else pot


@pytest.mark.parametrize("oranges", [0, 2])
def test_the_bag_builder(oranges):
    bag = (*((True, size) for size in (1, 1, 1, 1, 2, 2, 3)), *[(False, 1)] * (2 + oranges))
    assert solve(recipe("bag").brew, {"oranges": oranges}, goal="points").value == brew(bag)


def over_cards(worth):
    return sum(worth(min(card, 10)) for card in range(1, 14)) / 13


def count(cards):
    return sum(cards) + 10 * (1 in cards and sum(cards) <= 11)


def plus(cards, card):
    """Only the sum and an ace matter, so a hand is kept as an ace, if any, and the rest."""
    total = sum(cards) + card
    return (1, total - 1) if 1 in (*cards, card) else (total,)


@cache
def standing(mine, dealer):
    if mine > 21 or count(dealer) >= 17:
        theirs = count(dealer) if count(dealer) <= 21 else 0
        return -1 if mine > 21 else (mine > theirs) - (mine < theirs)
    return over_cards(lambda card: standing(mine, plus(dealer, card)))


@cache
def playing(cards, up, is_fresh):
    worths = [standing(count(cards), (up,))]
    if count(cards) <= 21:
        worths.append(over_cards(lambda card: playing(plus(cards, card), up, False)))
    if is_fresh:
        worths.append(2 * over_cards(lambda card: standing(count(plus(cards, card)), (up,))))
    return max(worths)


def dealt(up, first, second):
    if count((first, second)) == 21:
        return 1.5
    split = 2 * over_cards(lambda card: playing(plus((first,), card), up, True))
    return max(playing(plus((first,), second), up, True), split if first == second else -9)


def test_blackjack():
    expected = over_cards(lambda up: over_cards(lambda a: over_cards(lambda b: dealt(up, a, b))))
    assert float(solve(recipe("blackjack").game).value) == pytest.approx(expected, abs=1e-12)


def test_the_duel():
    wins = {"Ada": Fraction(25, 63), "Bea": Fraction(8, 21), "Cy": Fraction(2, 9)}
    assert solve(recipe("duel").duel).figures == wins


def test_a_yahtzee_turn():
    assert solve(recipe("yahtzee").five_alike).value == Fraction(347897, 7558272)
    for_chance = recipe("yahtzee", lambda text: text.replace("len(set(dice)) == 1", "sum(dice)"))
    assert solve(for_chance.five_alike).value == Fraction(70, 3)
