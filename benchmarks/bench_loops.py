"""Plain loops against the same games written with @state."""

from collections.abc import Iterator
from math import isclose

from benchmarks.harness import Measure, best_time
from oddsmith import ME, RIVAL, choose, d, roll, solve, state


def race(track=30):
    spaces = [0, 0, 0]
    while True:
        for who in range(3):
            spaces[who] += roll(d(6)) + (2 if spaces[who] < max(spaces) else 0)
            if spaces[who] >= track:
                return who == 0


@state
def race_by_state(spaces=(0, 0, 0), who=0, track=30):
    moved = list(spaces)
    moved[who] += roll(d(6)) + (2 if moved[who] < max(moved) else 0)
    return who == 0 if moved[who] >= track else race_by_state(tuple(moved), (who + 1) % 3, track)


def pig(goal=50):
    mine, theirs, pot, is_me = 0, 0, 0, True
    while True:
        holds = pot and choose(["roll", "hold"], by=ME if is_me else RIVAL) == "hold"
        face = 1 if holds else roll(d(6))
        if face == 1:
            mine, theirs, pot, is_me = theirs, mine + pot * holds, 0, not is_me
        elif mine + (pot := pot + face) >= goal:
            return is_me


@state
def pig_by_state(mine=0, theirs=0, pot=0, is_me=True, goal=50):
    holds = pot and choose(["roll", "hold"], by=ME if is_me else RIVAL) == "hold"
    face = 1 if holds else roll(d(6))
    if face == 1:
        return pig_by_state(theirs, mine + pot * holds, 0, not is_me, goal)
    if mine + pot + face >= goal:
        return is_me
    return pig_by_state(mine, theirs, pot + face, is_me, goal)


def measures() -> Iterator[Measure]:
    for name, plain, marked in (("A race", race, race_by_state), ("Pig", pig, pig_by_state)):
        if not isclose(solve(plain).value, solve(marked).value):
            raise AssertionError(f"{name} has two values")
        loop, by_state = (best_time(lambda rule=rule: solve(rule)) for rule in (plain, marked))
        detail = f"{loop:.2f} s against {by_state:.2f} s"
        yield Measure(f"{name} as a loop, times @state", loop / by_state, at_most=2, detail=detail)
