"""One small rule for each kind of answer that `solve` gives."""

from oddsmith import ME, RIVAL, choose, figures, roll, seen_only_by, state


def push(bonus=0):
    first = roll("d4")
    return first if choose(["stop", "push"]) == "stop" else roll("d4") + bonus


@state
def walk(square=0):
    return 0 if square >= 3 else 1 + walk(square + roll(choose(["d2", "d3"])))


@state
def circle(square=0):
    return circle((square + roll("d2")) % 3)


def pennies():
    with seen_only_by(ME):
        mine = choose(["heads", "tails"])
    return mine != choose(["heads", "tails"], by=RIVAL)


def duel():
    target = choose([2, 3], by="Ann")
    return "Ann" if roll("d4") >= target else choose(["Bob", "Cy"], by="Bob")


def press():
    points = 0
    while points < 9 and choose(["roll", "bank"]) == "roll":
        if (face := roll("d4")) == 1:
            return figures(bust=1)
        points += face
    return figures(points=points)
