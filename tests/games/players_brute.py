"""Random games for several players, and their answers by the plainest means. No Oddsmith solver.

A game is a list of `(owner, moves)`, where an owner of None is luck. A move is `(pay, to)`: some
figures, and the next position or None.
"""

from fractions import Fraction
from functools import cache
from itertools import product

from oddsmith import choose, d, figures, roll, state


def random_game(rng, players, size, *, loops, leak=True, largest=2):
    """Small pay-offs make ties common. With `leak`, every step back passes a chance of ending."""

    def ending():
        return {who: rng.randint(0, largest) for who in range(players)}, None

    game = []
    for at in range(size):
        owner = rng.choice([None, *range(players), *range(players)])
        moves = []
        for _ in range(rng.randint(2, 3)):
            may_return = loops and (owner is None or not leak)
            later = range(0 if may_return else at + 1, size)
            is_onward = later and rng.random() < 0.7
            moves.append(
                ({"steps": 1} if leak else {}, rng.choice(later)) if is_onward else ending()
            )
        game.append((owner, [*moves, ending()] if owner is None else moves))
    return game


def as_rule(game):
    everyone = figures({who: 0 for who, _ in game if who is not None})

    @state
    def rule(at=0):
        owner, moves = game[at]
        pick = roll(d(len(moves))) - 1 if owner is None else choose(range(len(moves)), by=owner)
        pay, to = moves[pick]
        return everyone + figures(pay) + (0 if to is None else rule(to))

    return rule


def backwards(game, name):
    """The distribution of one figure in a game with no loops, with ties split evenly."""

    @cache
    def chances(at, figure):
        if at is None:
            return {0: Fraction(1)}
        found, moves = {}, played(at)
        for pay, to in moves:
            for amount, p in chances(to, figure).items():
                total = amount + pay.get(figure, 0)
                found[total] = found.get(total, 0) + p / len(moves)
        return found

    def played(at):
        owner, moves = game[at]
        if owner is None:
            return moves
        worths = [pay.get(owner, 0) + mean(chances(to, owner)) for pay, to in moves]
        return [move for move, worth in zip(moves, worths, strict=True) if worth == max(worths)]

    return chances(0, name)


def mean(chances):
    return sum(amount * p for amount, p in chances.items())


def average(game, play, name):
    """From each position, under a play that lists the moves taken. By Gauss-Jordan elimination."""
    size, keep = len(game), 1 - Fraction(1, 10**30)  # so that play that never ends is worth 0
    rows = [[Fraction(at == column) for column in range(size + 1)] for at in range(size)]
    for at, (_, moves) in enumerate(game):
        for pay, to in (moves[pick] for pick in play[at]):
            rows[at][size] += Fraction(pay.get(name, 0), len(play[at]))
            if to is not None:
                rows[at][to] -= keep / len(play[at])
    for at in range(size):
        rows[at] = [cell / rows[at][at] for cell in rows[at]]
        for other in range(size):
            if other != at and (factor := rows[other][at]):
                rows[other] = [a - factor * b for a, b in zip(rows[other], rows[at], strict=True)]
    return [float(row[size]) for row in rows]


def regret(game, play):
    """Tries every other way in which each player could play, from every position."""
    gains, possible = [0.0], [0]
    for at in possible:
        possible += {to for _, to in game[at][1]} - {None, *possible}
    for who in {owner for owner, _ in game} - {None}:
        ways = (
            [[pick] for pick in range(len(moves))] if owner == who else [play[at]]
            for at, (owner, moves) in enumerate(game)
        )
        kept = average(game, play, who)
        for other in product(*ways):
            changed = average(game, other, who)
            gains += [changed[at] - kept[at] for at in possible]
    return max(gains)


def play_of(game, solution):
    play = [list(range(len(moves))) for _, moves in game]
    graph = solution.values.graph
    for place in range(len(graph)):
        play[graph.call(place).arguments["at"]] = solution.values.best(graph.roots[place])
    return play
