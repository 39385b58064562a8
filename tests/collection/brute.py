"""Collecting in fractions, with a state for each count of every item. It shares no solver."""

from collections import defaultdict
from fractions import Fraction

from oddsmith.loot.tables import LootTable


def after_roll(table, owned, protect, most):
    """The chance of each new state. `owned` is a sorted tuple of (item, copies)."""
    if table.independent:
        states = {owned: Fraction(1)}
        for drop in table.drops:
            states = spread(
                states,
                lambda state, drop=drop: mixed(
                    [
                        (drop.chance, after_drop(drop, state, protect, most)),
                        (1 - drop.chance, {state: 1}),
                    ]
                ),
            )
        return states
    items = [drop for drop in table.drops if isinstance(drop.prize, str)]
    new = [drop for drop in items if not dict(owned).get(drop.prize)]
    rows = [(drop.chance, drop) for drop in table.drops if isinstance(drop.prize, LootTable)]
    offered = new if protect and new else items
    for drop in offered:
        scale = sum(d.chance for d in items) / sum(d.chance for d in offered)
        rows.append((drop.chance * scale, drop))
    nothing = (1 - sum(chance for chance, _ in rows), {owned: 1})
    return mixed([nothing, *((p, after_drop(drop, owned, protect, most)) for p, drop in rows)])


def after_drop(drop, owned, protect, most):
    cases = []
    for amount, chance in drop.amount.items():
        states = {owned: Fraction(1)}
        if isinstance(drop.prize, str):
            copies = min(most.get(drop.prize, 1), dict(owned).get(drop.prize, 0) + amount)
            states = {tuple(sorted((dict(owned) | {drop.prize: copies}).items())): 1}
        else:
            for _ in range(amount):
                states = spread(states, lambda s: after_roll(drop.prize, s, protect, most))
        cases.append((chance, states))
    return mixed(cases)


def spread(states, step):
    return mixed([(chance, step(state)) for state, chance in states.items()])


def mixed(cases):
    total = defaultdict(Fraction)
    for chance, states in cases:
        for state, share in states.items() if chance else ():
            total[state] += chance * share
    return total


def solved(run, wanted, protect, runs):
    """The mean, and the chance of not having finished after 0, 1, ... runs."""
    moves, means = {}, {}

    def step(state):
        if state not in moves:
            moves[state] = after_roll(run, state, protect, wanted)
        return moves[state]

    def is_done(state):
        return all(dict(state).get(item, 0) >= copies for item, copies in wanted.items())

    def mean(state):
        if not is_done(state) and state not in means:
            onward = sum(p * mean(other) for other, p in step(state).items() if other != state)
            means[state] = (1 + onward) / (1 - step(state).get(state, 0))
        return means.get(state, 0)

    states, unfinished = {(): 1.0}, []
    for _ in range(runs):
        unfinished.append(sum(states.values()))
        states = {state: p for state, p in spread(states, step).items() if not is_done(state)}
    return mean(()), unfinished
