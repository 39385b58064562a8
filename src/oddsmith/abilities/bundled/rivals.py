"""A cast whose abilities see the race and touch their rivals. The last three are our invention.

An ability is told `me`, its own space, and `rivals`, theirs, by naming them as parameters.

    oddsmith balance rivals.py --track 40 --board board.csv
    oddsmith race rivals.py bane falcone --track 40 --board board.csv --explain
    oddsmith race rivals.py falcone bane+heckler --track 40 --board board.csv --set tokens=10
    oddsmith race rivals.py bane falcone heckler bouncer straggler --track 40 --board board.csv
"""

from oddsmith import ability, choose, shove, spend


@ability
def bane(move, rolls=2):
    """Roll twice and use whichever you like. With hazards about, that may be the lower."""
    return choose([move() for _ in range(rolls)])


@ability
def falcone(move, bust=0):
    """You may add a second roll, but you go nowhere if it is lower than the first."""
    rolled = move()
    if choose(["stop", "push"]) == "push":
        extra = move()
        return bust if extra < rolled else rolled + extra
    return rolled


@ability(tokens=2, on="rivals")
def heckler(move):
    """Twice in a race, make a rival roll again."""
    rolled = move()
    return move() if spend() else rolled


@ability
def bouncer(move, rivals, spaces=3):
    """On a 1 or 2, the rival in front goes back."""
    rolled = move()
    if rolled <= 2:
        shove(rivals.index(max(rivals)), -spaces)
    return rolled


@ability
def straggler(move, me, rivals, behind=1, bonus=2):
    """Move further when behind the leader."""
    return move() + (bonus if max(rivals) - me >= behind else 0)
