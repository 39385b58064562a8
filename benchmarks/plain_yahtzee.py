"""Solitaire Yahtzee with the upper bonus and no jokers, written with no thought for speed."""

from collections import Counter
from functools import cache
from itertools import combinations

from oddsmith import choose, d, roll, state

UPPER = {"ones": 1, "twos": 2, "threes": 3, "fours": 4, "fives": 5, "sixes": 6}
LOWER = ("triple", "quadruple", "house", "short run", "long run", "yahtzee", "chance")


@cache
def score(box, dice):
    if box in UPPER:
        return UPPER[box] * dice.count(UPPER[box])
    alike, shown = sorted(Counter(dice).values()), "".join(map(str, sorted(set(dice))))
    fits, points = {
        "triple": (alike[-1] >= 3, sum(dice)),
        "quadruple": (alike[-1] >= 4, sum(dice)),
        "house": (alike == [2, 3], 25),
        "short run": (any(run in shown for run in ("1234", "2345", "3456")), 30),
        "long run": (shown in ("12345", "23456"), 40),
        "yahtzee": (alike == [5], 50),
        "chance": (True, sum(dice)),
    }[box]
    return points if fits else 0


@state
def yahtzee(boxes=(*UPPER, *LOWER), short=63):
    """`short` is how far the upper boxes are from the bonus."""
    return shake(boxes, short, (), 2) if boxes else 0


@state
def shake(boxes, short, held, rerolls):
    thrown = roll(d(6).pool(5 - len(held)))
    return decide(boxes, short, tuple(sorted(held + thrown)), rerolls)


@state
def decide(boxes, short, dice, rerolls):
    if rerolls:
        holds = {held for size in range(6) for held in combinations(dice, size)}
        return shake(boxes, short, choose(holds), rerolls - 1)
    box = choose(boxes)
    points = score(box, dice)
    still_short = max(0, short - points) if box in UPPER else short
    bonus = 35 if short > 0 and still_short == 0 else 0
    return points + bonus + yahtzee(tuple(other for other in boxes if other != box), still_short)
