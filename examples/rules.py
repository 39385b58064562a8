"""Rules to solve, as in `oddsmith solve rules.py:double_or_nothing`."""

from oddsmith import Deck, chance, choose, d, draw, roll, state


def double_or_nothing(bonus=0):
    """Keep one roll, or add a second and a bonus, and move nothing if the second is lower."""
    first = roll(d(6))
    if choose(["stop", "push"]) == "stop":
        return first
    second = roll(d(6))
    return 0 if second < first else first + second + bonus


@state
def short_track(square=0):
    """Turns to finish. Square 4 is a ladder to 9, and square 11 is a snake back to 2."""
    if square >= 12:
        return 0
    landed = square + roll(d(6))
    return 1 + short_track({4: 9, 11: 2}.get(landed, landed))


def fight(hero=12, orc=10):
    """Whether the hero wins. Each hits on 11 or more, and the hero strikes first."""
    while True:
        if roll(d(20)) >= 11:
            orc -= roll("1d6+1")
        if orc <= 0:
            return True
        if roll(d(20)) >= 11:
            hero -= roll(d(8))
        if hero <= 0:
            return False


def dive(air=19):
    """Each card costs air and pays its square in gold. Running out of air loses everything."""
    deck, gold = Deck({1: 5, 2: 4, 3: 3, 5: 2, 7: 1}), 0
    while deck and choose(["dive", "surface"]) == "dive":
        depth, deck = draw(deck)
        gold, air = gold + depth * depth, air - depth
        if air < 0:
            return 0
    return gold


@state
def one_turn(pot=0):
    """Roll as often as you dare and bank the total. A 1 loses it all."""
    if pot >= 50 or (pot > 0 and choose(["roll", "bank"]) == "bank"):
        return pot
    face = roll(d(6))
    return 0 if face == 1 else one_turn(pot + face)


@state
def pig(mine=0, theirs=0, pot=0, goal=100):
    """The chance of winning for the player whose turn it is."""
    if pot > 0 and choose(["roll", "hold"]) == "hold":
        return 1 - pig(theirs, mine + pot, 0, goal)
    face = roll(d(6))
    if face == 1:
        return 1 - pig(theirs, mine, 0, goal)
    return 1 if mine + pot + face >= goal else pig(mine, theirs, pot + face, goal)


@state
def round_the_board(square=0):
    """Twelve squares in a ring. Square 9 sends a player to jail, on square 3, half of the time."""
    landed = (square + roll("2d4")) % 12
    return round_the_board(3 if landed == 9 and chance("50%") else landed)
