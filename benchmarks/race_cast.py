"""The abilities that `bench_races` times."""

from oddsmith import ability, choose, shove, spend, swap


@ability
def plain(move):
    return move()


@ability
def picker(move):
    return choose([move(), move()])


@ability
def gambler(move):
    rolled = move()
    if choose(["stop", "push"]) == "stop":
        return rolled
    extra = move()
    return 0 if extra < rolled else rolled + extra


@ability
def chaser(move, me, rivals):
    return move() + (2 if me < max(rivals) else 0)


@ability
def pusher(move, rivals):
    rolled = move()
    if rolled <= 2:
        shove(rivals.index(max(rivals)), -3)
    return rolled


@ability
def swapper(move, rivals):
    rolled = move()
    if rolled == 1 and (rival := choose([None, *range(len(rivals))])) is not None:
        swap(rival)
    return rolled


@ability(tokens=2, on="rivals")
def heckler(move):
    rolled = move()
    return move() if spend() else rolled
