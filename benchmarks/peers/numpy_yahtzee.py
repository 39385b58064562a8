"""Solitaire Yahtzee with the upper bonus and no jokers, staged by hand in NumPy.

`worth[filled, short]` is what the rest of the game is worth. Each set of filled boxes is solved for
all 64 distances from the bonus at once.
"""

import json
from collections import Counter
from itertools import combinations, combinations_with_replacement, product

import numpy as np

FACES = range(1, 7)
HOLDS = [held for size in range(6) for held in combinations_with_replacement(FACES, size)]
THROWS = [held for held in HOLDS if len(held) == 5]


def scores(dice):
    alike, total = sorted(Counter(dice).values()), sum(dice)
    runs = [any(set(range(low, low + size)) <= set(dice) for low in FACES) for size in (4, 5)]
    upper = [face * dice.count(face) for face in FACES]
    sets = [total * (alike[-1] >= 3), total * (alike[-1] >= 4), 25 * (alike == [2, 3])]
    return [*upper, *sets, 30 * runs[0], 40 * runs[1], 50 * (alike == [5]), total]


def tables():
    """The chance of each throw after each hold, and each hold's parts with one die less."""
    throw_at, hold_at = ({x: at for at, x in enumerate(xs)} for xs in (THROWS, HOLDS))
    chances = np.zeros((len(HOLDS), len(THROWS)))
    for held in HOLDS:
        for thrown in product(FACES, repeat=5 - len(held)):
            chances[hold_at[held], throw_at[tuple(sorted(held + thrown))]] += 6.0 ** -len(thrown)
    smaller = [
        np.array(
            [
                [hold_at[x] for x in combinations(held, size - 1)]
                for held in HOLDS
                if len(held) == size
            ]
        )
        for size in range(1, 6)
    ]
    return chances, smaller


def best_hold(worths, smaller):
    """For each throw. A hold's best part is itself, or the best part of one with a die less."""
    first = 1
    for parts in smaller:
        own = worths[first : first + len(parts)]
        for part in parts.T:
            np.maximum(own, worths[part], out=own)
        first += len(parts)
    return own


def solve():
    chances, smaller = tables()
    points, short = np.array([scores(dice) for dice in THROWS]).T[:, :, None], np.arange(64)
    after = [np.maximum(short - points[box] * (box < 6), 0) for box in range(13)]
    gain = [points[box] + 35.0 * ((short > 0) & (after[box] == 0)) for box in range(13)]
    worth = np.zeros((2**13, 64))
    for filled in reversed(range(2**13 - 1)):
        free = [box for box in range(13) if not filled >> box & 1]
        best = np.max([gain[box] + worth[filled | 1 << box][after[box]] for box in free], axis=0)
        for _ in range(2):
            best = best_hold(chances @ best, smaller)
        worth[filled] = chances[0] @ best
    return worth[0, 63]


print(json.dumps({"value": solve()}))
