"""Takes the dropped dice out of a line-up, for a modifier that must see only those that are kept.

Given the worst face kept and how many dice of each kind beat it, those dice are independent again,
so a cut is a short mixture of uncut line-ups. Only cards, which are not independent, are listed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import comb, prod

from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.ways import Ways, Weights, constant, in_order
from oddsmith.dice.pools.face_sweep import kept_rolls
from oddsmith.dice.pools.lineups import (
    Cases,
    DieKind,
    Lineup,
    Mix,
    afford_cases,
    fresh_dice,
    labelled,
    lined_up,
    then,
)
from oddsmith.dice.pools.modifiers import Picking
from oddsmith.dice.pools.sources import PoolSource, faces_of


def uncut(lineup: Lineup) -> Cases:
    groups, low, high = lineup
    if not lineup.is_cut:
        return [(lineup, 1)]
    if not lineup.kept:
        return [(Lineup(()), 1)]
    if any(kind.deck for kind, _ in groups):
        return ((lined_up(Counter(kinds).items()), chance) for kinds, chance in _listed(lineup))
    if not (low and high):
        return _by_worst_kept(lineup)
    lower = then({Lineup(groups, 0, high): 1}, _by_worst_kept)
    return then(lower, lambda rest: _by_worst_kept(rest._replace(low=low))).items()


def picked(lineup: Lineup, picking: Picking) -> Cases:
    """Lists the rolls, since the rule may look at every die."""
    for kinds, chance in _listed(lineup):
        chosen = picking.choose([kind.shown.first for kind in kinds])
        left = [k for at, k in enumerate(kinds) if (at in chosen) == (picking.verb == "keep")]
        if picking.verb == "reroll":
            left += [DieKind(die, die) for at in chosen if (die := kinds[at].fresh)]
        yield lined_up(Counter(left).items()), chance


def _listed(lineup: Lineup) -> Iterator[tuple[list[DieKind], Fraction]]:
    """Each roll of the kept dice, lowest first, as dice that can show nothing else."""
    dice = fresh_dice([lineup])
    mix: Mix = {labelled(lineup, dice): 1}
    source = PoolSource(mix, faces_of(mix))
    kinds = {label: DieKind(constant(label[0]), dice[label[1]]) for label in source.faces}
    rolls = kept_rolls(source)
    afford_cases(len(rolls))
    for roll, weight in rolls.items():
        yield [kinds[label] for label in roll], Fraction(weight, source.total)


def _by_worst_kept(lineup: Lineup) -> Cases:
    dice, kept = fresh_dice([lineup]), lineup.kept
    marked = labelled(lineup, dice)
    labels = faces_of({marked: 1}, lowest_first=bool(lineup.high))
    kinds, counts = zip(*marked.groups, strict=True)
    splits = prod(min(count + 1, kept) for count in counts)
    afford_cases(len(labels) * splits * (1 + kept * sum(counts) // 200))
    rolls = prod(kind.shown.total**count for kind, count in marked.groups)
    beating: list[Weights] = [{} for _ in kinds]
    worse = [sum(kind.shown.weights.values()) for kind in kinds]
    for label in labels:
        ties = [kind.shown.weights.get(label, 0) for kind in kinds]
        worse = [ways - tie for ways, tie in zip(worse, ties, strict=True)]
        better = [_showing(faces, kind) for faces, kind in zip(beating, kinds, strict=True)]
        tied = DieKind(constant(label[0]), dice[label[1]])
        for ahead in product(
            *(range(min(n + 1, kept) if b else 1) for n, b in zip(counts, beating, strict=True))
        ):
            others = [count - n for count, n in zip(counts, ahead, strict=True)]
            if (places := kept - sum(ahead)) > 0 and (
                ways := _filling(places, others, ties, worse)
            ):
                ways *= prod(map(comb, counts, ahead))
                ways *= prod(kind.shown.total**n for kind, n in zip(better, ahead, strict=True))
                yield (
                    lined_up([*zip(better, ahead, strict=True), (tied, places)]),
                    Fraction(ways, rolls),
                )
        for faces, tie in zip(beating, ties, strict=True):
            if tie:
                faces[label[0]] = tie


def _showing(faces: Weights, kind: DieKind) -> DieKind:
    return DieKind(Ways(in_order(faces), sum(faces.values())), kind.fresh)


def _filling(places: int, dice: list[int], ties: list[int], worse: list[int]) -> int:
    """The ways for these dice to be no better than a face, with at least `places` showing it."""
    by_ties: Sequence[int] = [1]
    for count, tie, rest in zip(dice, ties, worse, strict=True):
        own = [comb(count, n) * tie**n * rest ** (count - n) for n in range(min(count + 1, places))]
        by_ties = polynomials.multiply(by_ties, own, (sum(by_ties) + 1) * (sum(own) + 1))[:places]
    no_better = prod((tie + rest) ** n for n, tie, rest in zip(dice, ties, worse, strict=True))
    return int(no_better - sum(by_ties))
