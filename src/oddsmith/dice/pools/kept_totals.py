"""The total of the dice that a mixture of line-ups keeps, by the fastest method that fits."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from math import comb, inf, log

from oddsmith.dice.cost import afford
from oddsmith.dice.distribution.arithmetic import higher, lower
from oddsmith.dice.distribution.sums import add_all, repeat
from oddsmith.dice.distribution.tails import Tail
from oddsmith.dice.distribution.ways import (
    Moments,
    Ways,
    constant,
    exact_moments,
    mixture,
    tally,
    with_unknown_tail,
)
from oddsmith.dice.outcomes import Outcome, all_numbers, all_whole
from oddsmith.dice.pools import keep_equal as keeps
from oddsmith.dice.pools.face_sweep import afford_sweep, kept_rolls, sweep
from oddsmith.dice.pools.keep_unequal import only_die_kept, total_by_thresholds
from oddsmith.dice.pools.lineups import Lineup, Mix
from oddsmith.dice.pools.packing import Packing
from oddsmith.dice.pools.sources import Place, PoolSource, faces_of

_JOB = "Keeping these dice"
_HORNER_FROM = 6  # dice kept; below this, a sweep's shifts beat Horner's multiplications
_NEGLIGIBLE = log(1e-20)
_SPARSE = 200  # gaps between totals, for each face, beyond which packing wastes more than it saves


def plain_total(lineup: Lineup) -> Ways | None:
    """The short cuts for dice and cards that are worth what they show."""
    groups, low, high = lineup
    if low and high:
        return only_die_kept(lineup)
    if not any(kind.deck for kind, _ in groups):
        if lineup.kept == 1:
            return _best_one(lineup)
        if len(groups) == 1 and (alike := alike_total(groups[0][0].shown, groups[0][1], low, high)):
            return alike
    return total_by_thresholds(lineup)


def alike_total(die: Ways, dice: int, low: int, high: int) -> Ways | None:
    """For equal dice that lose some from one end, if one is kept or the dice are even."""
    kept = dice - low - high
    if low and high:
        return None
    if kept == 1 and all_numbers(die.weights):
        return keeps.best_one(die, dice, lowest=bool(high))
    if not kept or not is_even_run(die):
        return None
    shortfalls = keeps.best_of_even(len(die.weights), dice, kept)
    ways = shortfalls if high else shortfalls[::-1]
    return Ways(dict(enumerate(ways, kept * die.first)), len(die.weights) ** dice)


def is_even_run(die: Ways) -> bool:
    """Whether the faces are equally likely whole numbers with no gaps."""
    return die.is_even and all_whole(die.weights) and die.last - die.first < len(die.weights)


def endless_total(lineup: Lineup) -> Ways | None:
    """The highest few of dice that are endless upwards, with a proven tail.

    Several dice far out at once are so rare that they can join the tail, which saves most of the
    work. Any die that is left out for being too high would have been among those kept.
    """
    dice = [kind.shown for kind, _ in lineup.groups]
    tails, lowest = [die.tail for die in dice if die.tail], min(die.span[0] for die in dice)
    upwards = tails and lowest > -inf and all(tail.proven and tail.high == inf for tail in tails)
    if lineup.high or not lineup.kept or not upwards:
        return None
    faces = faces_of({lineup: 1})
    crowds = _largest_crowds(lineup, faces)
    left_out = [(1, tail.low) for tail in tails]
    left_out += [(n + 1, face) for n, face in zip(crowds, faces, strict=True) if n < lineup.kept]
    low = min(n * face + (lineup.kept - n) * lowest for n, face in left_out)
    total = kept_total({lineup: 1}, {face: constant(face) for face in faces}, crowds)
    return Ways(total.weights, total.total, Tail(low, inf))


def kept_total(mix: Mix, worths: Mapping[Outcome, Ways], crowds: Sequence[int] = ()) -> Ways:
    """The total when a kept die adds the worth of its face, which may itself be rolled.

    `crowds` has, for each face from the highest, the most dice to follow at or above it.
    """
    lowest_first = _is_quicker_upwards(mix)
    source = PoolSource(mix, faces_of(mix, lowest_first=lowest_first), lowest_first=lowest_first)
    values = {value: None for die in worths.values() for value in die.weights}
    if not values or not all_numbers(values):
        return _by_listing(source, worths)
    packing = Packing(source, [worths[face] for face in source.faces], sorted(values))
    if packing.width > _SPARSE * len(values):
        return _by_listing(source, worths)
    horner = _suits_horner(mix) and not crowds
    total = packing.by_horner(next(iter(mix))) if horner else packing.by_sweep(crowds)
    dice = (kind.shown for lineup in mix for kind, _ in lineup.groups)
    if total.tail and sum(mix.values()) == 1 and not any(die.tail for die in dice):
        total.moments = _swept_moments(source, worths)
    return total


def _largest_crowds(lineup: Lineup, faces: list[Outcome]) -> list[int]:
    """n dice all reach a face with chance at most C(dice, n) p^n, if p is the most for any one."""
    dice, kept = lineup.kept + lineup.low, lineup.kept
    reaching = [
        [log(max(w, 1)) - log(die.total) for w in accumulate(die.weights.get(f, 0) for f in faces)]
        for die in [kind.shown for kind, _ in lineup.groups]
    ]
    crowds, crowd = [], 1
    for logs in zip(*reaching, strict=True):
        while crowd < kept and log(comb(dice, crowd + 1)) + (crowd + 1) * max(logs) > _NEGLIGIBLE:
            crowd += 1
        crowds.append(crowd)
    return crowds


def _is_quicker_upwards(mix: Mix) -> bool:
    """A sweep starts from the end that is kept, unless mixed dice would merge from the other."""
    if any(lineup.low > lineup.high for lineup in mix) or not any(x.high for x in mix):
        return False
    lineup = max(mix, key=lambda lineup: len(lineup.groups))
    kinds, reach = len(lineup.groups), lineup.low + lineup.kept
    merging = all(kind.shown.is_even for kind, _ in lineup.groups)
    return not merging or comb(reach + kinds - 1, kinds) <= reach + lineup.high


def _best_one(lineup: Lineup) -> Ways:
    lowest = bool(lineup.high)
    best = (keeps.best_one(kind.shown, count, lowest=lowest) for kind, count in lineup.groups)
    return reduce(lower if lowest else higher, best)


def _suits_horner(mix: Mix) -> bool:
    lineup = next(iter(mix))
    alike = len(lineup.groups) == 1 and not lineup.groups[0][0].deck
    one_end = not (lineup.low and lineup.high)
    return mix[lineup] == 1 and alike and one_end and lineup.kept >= _HORNER_FROM


def _by_listing(source: PoolSource, worths: Mapping[Outcome, Ways]) -> Ways:
    """For worths that are symbols, or numbers too far apart to pack."""
    if all(
        len(die.weights) == 1 and all_numbers(die.weights) and not die.tail
        for die in worths.values()
    ):
        afford_sweep(source)
        totals = sweep(source, lambda total, face, count: total + count * worths[face].first, 0)
        return with_unknown_tail(tally(totals.items()), source.total)
    rolls = kept_rolls(source)
    afford(_JOB, steps=1000 * len(rolls))
    cases = [
        (add_all(repeat(worths[face], roll.count(face)) for face in dict.fromkeys(roll)), weight)
        for roll, weight in rolls.items()
    ]
    return mixture(cases, source.total)


def _swept_moments(source: PoolSource, worths: Mapping[Outcome, Ways]) -> Moments | None:
    """Carries the weight, the total and its square, so that explosions lose nothing to a tail."""
    zero = Fraction()
    sums = {place: (weight, zero, zero) for place, weight in source.starts.items()}
    for at, face in enumerate(source.faces):
        if not (moments := exact_moments(worths[face])):
            return None
        after: dict[Place, tuple[int, Fraction, Fraction]] = {}
        for place, (ways, first, second) in sums.items():
            for kept, following, weight in source.moves(at, place):
                mean, variance = kept * moments[0], kept * moments[1]
                square = second + 2 * first * mean + ways * (variance + mean**2)
                a, b, c = after.get(following, (0, zero, zero))
                after[following] = (
                    a + weight * ways,
                    b + weight * (first + ways * mean),
                    c + weight * square,
                )
        sums = after
    mean, square = (Fraction(sum(s[n] for s in sums.values()), source.total) for n in (1, 2))
    return mean, square - mean**2
