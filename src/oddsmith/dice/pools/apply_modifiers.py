"""Applies a pool's modifiers, left to right, to a mixture of line-ups.

A modifier that depends on faces splits a line-up by how many dice pass its test, after which the
dice are independent again. Keeping only notes how many go from each end. The dropped dice are
taken out only when a later modifier must tell them from the kept.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb

from oddsmith.dice.cost import afford, one_budget
from oddsmith.dice.distribution import explosions
from oddsmith.dice.distribution.arithmetic import add
from oddsmith.dice.distribution.tails import POOL_TAIL
from oddsmith.dice.distribution.ways import Ways, constant
from oddsmith.dice.outcomes import Test
from oddsmith.dice.pools.face_values import compounded
from oddsmith.dice.pools.lineups import (
    Cases,
    DieKind,
    Lineup,
    Mix,
    afford_cases,
    fresh_dice,
    gathered,
    joined,
    lined_up,
    then,
)
from oddsmith.dice.pools.modifiers import (
    AlikeDice,
    Cards,
    Change,
    Clamping,
    Exploding,
    Modifier,
    Only,
    Part,
    Picking,
    Ranks,
    Rationed,
    Recipe,
    RerollEnd,
    Rerolling,
)
from oddsmith.dice.pools.remove_dropped import picked, uncut
from oddsmith.errors import OddsmithError

_MOST_FILLED = 100

Queue = tuple[Lineup, tuple[DieKind, ...]]  # the dice that are settled, and those still waiting
Queues = dict[Queue, Fraction | int]


def arranged(recipe: Recipe, following: tuple[Modifier, ...] = ()) -> Mix:
    """`following` is what will be done next by a larger pool that this one is part of."""
    modifiers = recipe.modifiers + following
    with one_budget():
        mix = _together(recipe.parts, modifiers)
        for at, modifier in enumerate(recipe.modifiers):
            mix = _modified(mix, modifier, _enough(modifiers[at + 1 :]))
        return mix


def _together(parts: tuple[Part, ...], following: tuple[Modifier, ...]) -> Mix:
    plain = [
        (DieKind(part.die, part.die), part.number)
        for part in parts
        if isinstance(part, AlikeDice) and isinstance(part.number, int)
    ]
    if len(plain) == len(parts):
        return {lined_up(plain): 1}
    mixes = [_part(part, following) for part in parts]
    return mixes[0] if len(mixes) == 1 else joined(then(mix, uncut) for mix in mixes)


def _part(part: Part, following: tuple[Modifier, ...]) -> Mix:
    if isinstance(part, Recipe):
        return arranged(part, following)
    if isinstance(part, Cards):
        copies = dict(part.copies)
        cards = DieKind(Ways(copies, sum(copies.values())), None, deck=object())
        return {lined_up([(cards, part.number)]): 1}
    kind, counts = DieKind(part.die, part.die), part.number
    if isinstance(counts, int):
        return {lined_up([(kind, counts)]): 1}
    return gathered((lined_up([(kind, n)]), chance) for n, chance in _chances(counts))


def _enough(later: tuple[Modifier, ...]) -> int | None:
    """How many equal dice can matter, when the next thing done is to keep a few from one end."""
    match later:
        case (Ranks("keep", "highest" | "lowest", dice), *_):
            return dice
    return None


def _modified(mix: Mix, modifier: Modifier, enough: int | None) -> Mix:
    if isinstance(modifier, Ranks):
        return gathered((_ranked(lineup, modifier), chance) for lineup, chance in mix.items())
    if isinstance(modifier, RerollEnd):
        return then(mix, lambda lineup: _end_rerolled(lineup, modifier))
    if isinstance(modifier, Picking):
        return then(mix, lambda lineup: picked(lineup, modifier))
    # A clamp leaves dice in order, though it makes ties, which matter between different dice.
    if not isinstance(modifier, Clamping) or len(fresh_dice(mix)) > 1:
        mix = then(mix, uncut)
    if isinstance(modifier, Rationed):
        return then(mix, lambda lineup: _rationed(lineup, modifier))
    if isinstance(modifier, Only):
        return _each_group(mix, lambda kind, count: _filtered(kind, count, modifier))
    if isinstance(modifier, Exploding) and not modifier.compound:
        return _each_group(mix, lambda kind, count: _exploded(kind, count, modifier, enough))
    most = max(sum(count for _, count in lineup.groups) for lineup in mix)
    kinds = {kind: None for lineup in mix for kind, _ in lineup.groups}
    changed = {kind: _changed(kind, modifier, most) for kind in kinds}
    return gathered(
        (old._replace(groups=lined_up((changed[k], n) for k, n in old.groups).groups), chance)
        for old, chance in mix.items()
    )


def _ranked(lineup: Lineup, ranks: Ranks) -> Lineup:
    low, high = ranks.dropped(lineup.kept)
    return Lineup(lineup.groups, lineup.low + low, lineup.high + high)


def _changed(kind: DieKind, modifier: Change | Rerolling | Exploding, dice: int) -> DieKind:
    if isinstance(modifier, Rerolling):
        shown = explosions.rerolled(kind.shown, _fresh(kind), modifier.test, once=modifier.once)
    elif isinstance(modifier, Exploding):
        shown = compounded(kind.shown, _fresh(kind), modifier, POOL_TAIL / dice)
    else:
        shown = modifier.change(kind.shown)
        if kind.deck and shown.total != kind.shown.total:
            raise OddsmithError("A card in a hand cannot be changed into a die.")
    return kind._replace(shown=shown)


def _filtered(kind: DieKind, count: int, only: Only) -> Cases:
    for passed, _, chance in _splits(kind, count, only.keeps):
        yield lined_up(passed), chance


def _exploded(kind: DieKind, count: int, explode: Exploding, enough: int | None) -> Cases:
    fresh = _fresh(kind)
    test = explosions.trigger(fresh, explode.test)

    def extra(ways: Ways) -> DieKind:
        return DieKind(add(ways, constant(-1)) if explode.penetrate else ways, fresh)

    if explode.once:
        new = extra(fresh)
        for passed, failed, chance in _splits(kind, count, test):
            yield lined_up([*passed, *failed, *((new, n) for _, n in passed)]), chance
        return
    going, stopping = explosions.endings(fresh, test)
    last, middle = extra(stopping[0]), going and extra(going[0])
    again = Fraction(fresh.total - stopping[1], fresh.total)
    # The best possible total needs explosions to fill every kept place, however rare that is.
    tail = min(POOL_TAIL, again ** min((enough or 0) + 1, _MOST_FILLED))
    firsts: list[tuple[list[tuple[DieKind, int]], int, Fraction]]
    if kind.shown == fresh and not explode.penetrate:  # the first roll is like any other
        firsts = [([], count, Fraction(1))]
    else:
        firsts = [(p + f, p[0][1] if p else 0, c) for p, f, c in _splits(kind, count, test)]
    for first, chains, chance in firsts:
        if not (going and middle and chains):
            yield lined_up([*first, (last, chains)]), chance
            continue
        counts = explosions.explosion_counts(chains, again, tail)
        for n, share in _chances(counts, enough if len(going[0].weights) == 1 else None):
            yield lined_up([*first, (middle, n), (last, chains)]), chance * share


def _chances(counts: Ways, enough: int | None = None) -> list[tuple[int, Fraction]]:
    """Each count with its chance. Those from `enough` up are one case, the tail included."""
    weights = counts.weights
    if enough is not None and enough <= counts.last:
        weights = {n: weight for n, weight in weights.items() if n < enough}
        weights[enough] = counts.total - sum(weights.values())
    return [(int(n), Fraction(weight, counts.total)) for n, weight in weights.items()]


def _rationed(lineup: Lineup, ration: Rationed) -> Cases:
    """The dice that pass wait their turn in the order listed, and new ones join at the back."""

    def test(kind: DieKind) -> Test:
        return explosions.trigger(_fresh(kind), ration.test)

    queues: Queues = {(Lineup(()), ()): 1}
    for kind, count in lineup.groups:
        splits = list(_splits(kind, count, test(kind)))
        afford_cases(len(queues) * len(splits))
        queues = gathered(
            ((lined_up([*done.groups, *failed]), waiting + _singly(passed)), p * q)
            for (done, waiting), p in queues.items()
            for passed, failed, q in splits
        )
    for used in range(ration.most):
        yield from ((done, p) for (done, waiting), p in queues.items() if not waiting)
        queues = gathered(
            (following, p * q)
            for (done, waiting), p in queues.items()
            if waiting
            for following, q in _served(done, waiting, test(waiting[0]), ration)
        )
        afford_cases(len(queues) * (1 + used))  # the fractions grow with each turn
        if not queues:
            return
    for (done, waiting), p in queues.items():
        yield lined_up([*done.groups, *Counter(waiting).items()]), p


def _served(
    done: Lineup, waiting: tuple[DieKind, ...], test: Test, ration: Rationed
) -> Iterator[tuple[Queue, Fraction]]:
    fresh = _fresh(waiting[0])
    stays = [] if ration.replaces else [(waiting[0], 1)]
    for passed, failed, chance in _splits(DieKind(fresh, fresh), 1, test):
        settled, again = (passed + failed, ()) if ration.once else (failed, _singly(passed))
        yield (lined_up([*done.groups, *stays, *settled]), waiting[1:] + again), chance


def _singly(groups: list[tuple[DieKind, int]]) -> tuple[DieKind, ...]:
    return tuple(kind for kind, count in groups for _ in range(count))


def _end_rerolled(lineup: Lineup, end: RerollEnd) -> Cases:
    """Drops the dice at that end, and makes up the number of each die with fresh ones."""
    drop = Ranks("drop", "highest" if end.highest else "lowest", end.dice)
    for whole, p in uncut(lineup) if len(fresh_dice([lineup])) > 1 else [(lineup, 1)]:
        rolled = _dice_kept(whole)
        for rest, q in uncut(_ranked(whole, drop)):
            again = [(DieKind(die, die), n) for die, n in (rolled - _dice_kept(rest)).items()]
            yield lined_up([*rest.groups, *again]), p * q


def _dice_kept(lineup: Lineup) -> Counter[Ways]:
    """How many of each fresh die. Any that are dropped must all be the same die."""
    counts: Counter[Ways] = Counter()
    for kind, count in lineup.groups:
        counts[_fresh(kind)] += count
    return Counter(dict.fromkeys(counts, lineup.kept)) if lineup.is_cut else counts


def _splits(
    kind: DieKind, count: int, test: Test
) -> Iterator[tuple[list[tuple[DieKind, int]], list[tuple[DieKind, int]], Fraction]]:
    """For each number of dice that can pass: those, the others, and the chance of it."""
    passed, failed = explosions.split(kind.shown, test)
    afford("This pool", outcomes=count, bits=count * kind.shown.bits, steps=count * count)

    def part(case: explosions.Case | None, dice: int) -> list[tuple[DieKind, int]]:
        deck = kind.deck and (kind.deck, case is passed)
        return [(DieKind(case[0], kind.fresh, deck), dice)] if case and dice else []

    yes, no = (case[1] if case else 0 for case in (passed, failed))
    rolls = kind.draws(kind.shown.total, count)
    for n in range(count + 1):
        if ways := kind.draws(yes, n) * kind.draws(no, count - n):
            orders = 1 if kind.deck else comb(count, n)
            yield part(passed, n), part(failed, count - n), Fraction(orders * ways, rolls)


def _each_group(mix: Mix, cases: Callable[[DieKind, int], Cases]) -> Mix:
    groups = {group: None for lineup in mix for group in lineup.groups}
    results = {group: gathered(cases(*group)) for group in groups}
    return then(mix, lambda lineup: joined(results[group] for group in lineup.groups).items())


def _fresh(kind: DieKind) -> Ways:
    if kind.fresh is None:
        raise OddsmithError("Cards cannot be rerolled or exploded: only dice can be rolled again.")
    return kind.fresh
